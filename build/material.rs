//! The Material Design Icons that are built in. Their crate has no list of its own, so this is one: all but the brands
//! and the variants that only software needs.

macro_rules! listed {
    ($($name:ident)*) => {
        pub static ICONS: &[(&str, &icondata_core::Icon)] = &[$((stringify!($name), &icondata_mdi::$name)),*];
    };
}

listed! {
    MdiAbacus MdiAccount MdiAccountChild MdiAccountChildOutline MdiAccountCowboyHat MdiAccountGroup
    MdiAccountGroupOutline MdiAccountHardHat MdiAccountHeart MdiAccountHeartOutline MdiAccountMultiple
    MdiAccountMultipleOutline MdiAccountOutline MdiAccountQuestion MdiAccountQuestionOutline MdiAccountStar
    MdiAccountStarOutline MdiAccountSwitch MdiAccountSwitchOutline MdiAccountTie MdiAccountTieOutline MdiAdjust
    MdiAdvertisements MdiAirbag MdiAirballoon MdiAirballoonOutline MdiAirplane MdiAirplaneLanding MdiAirplaneMinus
    MdiAirplanePlus MdiAirplaneTakeoff MdiAirport MdiAlarm MdiAlarmBell MdiAlarmLight MdiAlarmLightOutline
    MdiAlarmMultiple MdiAlarmNote MdiAlarmPanel MdiAlarmPanelOutline MdiAlarmPlus MdiAlarmSnooze MdiAlbum MdiAlert
    MdiAlertBox MdiAlertBoxOutline MdiAlertCircle MdiAlertCircleOutline MdiAlertDecagram MdiAlertDecagramOutline
    MdiAlertMinus MdiAlertMinusOutline MdiAlertOctagon MdiAlertOctagonOutline MdiAlertOctagram MdiAlertOctagramOutline
    MdiAlertOutline MdiAlertPlus MdiAlertPlusOutline MdiAlertRhombus MdiAlertRhombusOutline MdiAlien MdiAlienOutline
    MdiAllInclusive MdiAllInclusiveBox MdiAllergy MdiAlpha MdiAlphaA MdiAlphaABox MdiAlphaACircle MdiAlphaB MdiAlphaBBox
    MdiAlphaBCircle MdiAlphaC MdiAlphaCBox MdiAlphaCCircle MdiAlphaD MdiAlphaDBox MdiAlphaDCircle MdiAlphaE MdiAlphaEBox
    MdiAlphaECircle MdiAlphaF MdiAlphaFBox MdiAlphaFCircle MdiAlphaG MdiAlphaGBox MdiAlphaGCircle MdiAlphaH MdiAlphaHBox
    MdiAlphaHCircle MdiAlphaI MdiAlphaIBox MdiAlphaICircle MdiAlphaJ MdiAlphaJBox MdiAlphaJCircle MdiAlphaK MdiAlphaKBox
    MdiAlphaKCircle MdiAlphaL MdiAlphaLBox MdiAlphaLCircle MdiAlphaM MdiAlphaMBox MdiAlphaMCircle MdiAlphaN MdiAlphaNBox
    MdiAlphaNCircle MdiAlphaO MdiAlphaOBox MdiAlphaOCircle MdiAlphaP MdiAlphaPBox MdiAlphaPCircle MdiAlphaQ MdiAlphaQBox
    MdiAlphaQCircle MdiAlphaR MdiAlphaRBox MdiAlphaRCircle MdiAlphaS MdiAlphaSBox MdiAlphaSCircle MdiAlphaT MdiAlphaTBox
    MdiAlphaTCircle MdiAlphaU MdiAlphaUBox MdiAlphaUCircle MdiAlphaV MdiAlphaVBox MdiAlphaVCircle MdiAlphaW MdiAlphaWBox
    MdiAlphaWCircle MdiAlphaX MdiAlphaXBox MdiAlphaXCircle MdiAlphaY MdiAlphaYBox MdiAlphaYCircle MdiAlphaZ MdiAlphaZBox
    MdiAlphaZCircle MdiAlphabetAurebesh MdiAlphabetCyrillic MdiAlphabetGreek MdiAlphabetLatin MdiAlphabetPiqad
    MdiAlphabetTengwar MdiAlphabetical MdiAlphabeticalVariant MdiAltimeter MdiAmbulance MdiAmmunition MdiAmpersand
    MdiAmplifier MdiAnchor MdiAngleAcute MdiAngleObtuse MdiAngleRight MdiAnimation MdiAnimationOutline MdiAnimationPlay
    MdiAnimationPlayOutline MdiAntenna MdiAnvil MdiApi MdiApplication MdiApplicationOutline MdiApproximatelyEqual
    MdiApproximatelyEqualBox MdiApps MdiAppsBox MdiArchive MdiArchiveOutline MdiArmFlex MdiArmFlexOutline MdiArrowAll
    MdiArrowBottomLeft MdiArrowBottomLeftBoldBox MdiArrowBottomLeftThick MdiArrowBottomLeftThin MdiArrowBottomRight
    MdiArrowBottomRightBoldBox MdiArrowBottomRightThick MdiArrowBottomRightThin MdiArrowCollapse MdiArrowCollapseAll
    MdiArrowCollapseDown MdiArrowCollapseHorizontal MdiArrowCollapseLeft MdiArrowCollapseRight MdiArrowCollapseUp
    MdiArrowCollapseVertical MdiArrowDecision MdiArrowDecisionOutline MdiArrowDown MdiArrowDownBold MdiArrowDownBoldBox
    MdiArrowDownBoldCircle MdiArrowDownBox MdiArrowDownCircle MdiArrowDownDropCircle MdiArrowDownLeft
    MdiArrowDownLeftBold MdiArrowDownRight MdiArrowDownRightBold MdiArrowDownThick MdiArrowDownThin MdiArrowExpand
    MdiArrowExpandAll MdiArrowExpandDown MdiArrowExpandHorizontal MdiArrowExpandLeft MdiArrowExpandRight
    MdiArrowExpandUp MdiArrowExpandVertical MdiArrowLeft MdiArrowLeftBold MdiArrowLeftBoldBox MdiArrowLeftBoldCircle
    MdiArrowLeftBottom MdiArrowLeftBottomBold MdiArrowLeftBox MdiArrowLeftCircle MdiArrowLeftDropCircle
    MdiArrowLeftRight MdiArrowLeftRightBold MdiArrowLeftThick MdiArrowLeftThin MdiArrowLeftTop MdiArrowLeftTopBold
    MdiArrowOscillating MdiArrowProjectile MdiArrowRight MdiArrowRightBold MdiArrowRightBoldBox MdiArrowRightBoldCircle
    MdiArrowRightBottom MdiArrowRightBottomBold MdiArrowRightBox MdiArrowRightCircle MdiArrowRightDropCircle
    MdiArrowRightThick MdiArrowRightThin MdiArrowRightTop MdiArrowRightTopBold MdiArrowSplitHorizontal
    MdiArrowSplitVertical MdiArrowTopLeft MdiArrowTopLeftBoldBox MdiArrowTopLeftBottomRight
    MdiArrowTopLeftBottomRightBold MdiArrowTopLeftThick MdiArrowTopLeftThin MdiArrowTopRight MdiArrowTopRightBoldBox
    MdiArrowTopRightBottomLeft MdiArrowTopRightBottomLeftBold MdiArrowTopRightThick MdiArrowTopRightThin
    MdiArrowUDownLeft MdiArrowUDownLeftBold MdiArrowUDownRight MdiArrowUDownRightBold MdiArrowULeftBottom
    MdiArrowULeftBottomBold MdiArrowULeftTop MdiArrowULeftTopBold MdiArrowURightBottom MdiArrowURightBottomBold
    MdiArrowURightTop MdiArrowURightTopBold MdiArrowUUpLeft MdiArrowUUpLeftBold MdiArrowUUpRight MdiArrowUUpRightBold
    MdiArrowUp MdiArrowUpBold MdiArrowUpBoldBox MdiArrowUpBoldCircle MdiArrowUpBox MdiArrowUpCircle MdiArrowUpDown
    MdiArrowUpDownBold MdiArrowUpDropCircle MdiArrowUpLeft MdiArrowUpLeftBold MdiArrowUpRight MdiArrowUpRightBold
    MdiArrowUpThick MdiArrowUpThin MdiArtboard MdiAspectRatio MdiAssistant MdiAsterisk MdiAsteriskCircleOutline MdiAt
    MdiAtm MdiAtom MdiAtomVariant MdiAttachment MdiAttachmentMinus MdiAttachmentPlus MdiAtv MdiAudioInputRca
    MdiAudioInputStereoMinijack MdiAudioInputXlr MdiAudioVideo MdiAugmentedReality MdiAurora MdiAutoFix MdiAutoMode
    MdiAutorenew MdiAvTimer MdiAwning MdiAwningOutline MdiAxe MdiAxeBattle MdiAxis MdiAxisArrow MdiAxisXArrow
    MdiAxisXRotateClockwise MdiAxisXRotateCounterclockwise MdiAxisYArrow MdiAxisYRotateClockwise
    MdiAxisYRotateCounterclockwise MdiAxisZArrow MdiAxisZRotateClockwise MdiAxisZRotateCounterclockwise MdiBaby
    MdiBabyBottle MdiBabyBottleOutline MdiBabyBuggy MdiBabyCarriage MdiBabyFace MdiBabyFaceOutline MdiBackburger
    MdiBackspace MdiBackspaceOutline MdiBackspaceReverse MdiBackspaceReverseOutline MdiBackupRestore MdiBacteria
    MdiBacteriaOutline MdiBadgeAccount MdiBadgeAccountHorizontal MdiBadgeAccountOutline MdiBadminton MdiBagCarryOn
    MdiBagChecked MdiBagPersonal MdiBagPersonalOutline MdiBagPersonalPlus MdiBagPersonalTag MdiBagSuitcase
    MdiBagSuitcaseOutline MdiBaguette MdiBalcony MdiBalloon MdiBallot MdiBallotOutline MdiBallotRecount
    MdiBallotRecountOutline MdiBandage MdiBank MdiBankCircle MdiBankCircleOutline MdiBankMinus MdiBankOutline
    MdiBankPlus MdiBankTransfer MdiBankTransferIn MdiBankTransferOut MdiBarcode MdiBarcodeScan MdiBarley MdiBarn
    MdiBarrel MdiBarrelOutline MdiBaseball MdiBaseballBat MdiBaseballDiamond MdiBaseballDiamondOutline
    MdiBaseballOutline MdiBasket MdiBasketFill MdiBasketMinus MdiBasketMinusOutline MdiBasketOutline MdiBasketPlus
    MdiBasketPlusOutline MdiBasketUnfill MdiBasketball MdiBasketballHoop MdiBasketballHoopOutline MdiBat MdiBathtub
    MdiBathtubOutline MdiBattery MdiBatteryCharging MdiBatteryChargingOutline MdiBatteryHigh MdiBatteryLow
    MdiBatteryMedium MdiBatteryOutline MdiBeach MdiBeaker MdiBeakerMinus MdiBeakerMinusOutline MdiBeakerOutline
    MdiBeakerPlus MdiBeakerPlusOutline MdiBeakerQuestion MdiBeakerQuestionOutline MdiBed MdiBedDouble
    MdiBedDoubleOutline MdiBedEmpty MdiBedKing MdiBedKingOutline MdiBedOutline MdiBedQueen MdiBedQueenOutline
    MdiBedSingle MdiBedSingleOutline MdiBee MdiBeeFlower MdiBeehiveOutline MdiBeekeeper MdiBeer MdiBeerOutline MdiBell
    MdiBellBadge MdiBellBadgeOutline MdiBellCircle MdiBellCircleOutline MdiBellMinus MdiBellMinusOutline MdiBellOutline
    MdiBellPlus MdiBellPlusOutline MdiBellRing MdiBellRingOutline MdiBellSleep MdiBellSleepOutline MdiBench MdiBenchBack
    MdiBeta MdiBetamax MdiBiathlon MdiBicycle MdiBicycleBasket MdiBicycleCargo MdiBicycleElectric
    MdiBicyclePennyFarthing MdiBike MdiBikeFast MdiBikePedal MdiBikePedalClipless MdiBikePedalMountain MdiBillboard
    MdiBilliards MdiBilliardsRack MdiBinoculars MdiBio MdiBiohazard MdiBird MdiBlinds MdiBlockHelper MdiBloodBag
    MdiBluetooth MdiBlur MdiBlurLinear MdiBlurRadial MdiBolt MdiBomb MdiBone MdiBook MdiBookAccount
    MdiBookAccountOutline MdiBookAlphabet MdiBookArrowDown MdiBookArrowLeft MdiBookArrowRight MdiBookArrowUp
    MdiBookCross MdiBookEducation MdiBookEducationOutline MdiBookHeart MdiBookHeartOutline MdiBookInformationVariant
    MdiBookMinus MdiBookMinusOutline MdiBookMultiple MdiBookMultipleOutline MdiBookMusic MdiBookMusicOutline MdiBookOpen
    MdiBookOpenBlankVariant MdiBookOpenOutline MdiBookOpenPageVariant MdiBookOpenVariant MdiBookOutline MdiBookPlay
    MdiBookPlayOutline MdiBookPlus MdiBookPlusOutline MdiBookVariant MdiBookmark MdiBookmarkOutline MdiBookshelf
    MdiBoomGate MdiBoomGateArrowDown MdiBoomGateArrowUp MdiBoomGateOutline MdiBoomGateUp MdiBoombox MdiBoomerang
    MdiBottleSoda MdiBottleSodaClassic MdiBottleSodaOutline MdiBottleTonic MdiBottleTonicOutline MdiBottleTonicPlus
    MdiBottleTonicSkull MdiBottleWine MdiBottleWineOutline MdiBowArrow MdiBowTie MdiBowl MdiBowlMix MdiBowlMixOutline
    MdiBowlOutline MdiBowling MdiBox MdiBoxCutter MdiBoxShadow MdiBoxingGlove MdiBraille MdiBrain MdiBreadSlice
    MdiBreadSliceOutline MdiBridge MdiBriefcase MdiBriefcaseOutline MdiBrightness1 MdiBrightness2 MdiBrightness3
    MdiBrightness4 MdiBrightness5 MdiBrightness6 MdiBrightness7 MdiBrightnessPercent MdiBroadcast MdiBroom MdiBrush
    MdiBrushOutline MdiBrushVariant MdiBucket MdiBucketOutline MdiBuffet MdiBug MdiBugOutline MdiBugPause
    MdiBugPauseOutline MdiBugPlay MdiBugPlayOutline MdiBugStop MdiBugStopOutline MdiBugle MdiBulkheadLight MdiBulldozer
    MdiBullet MdiBulletinBoard MdiBullhorn MdiBullhornOutline MdiBullhornVariant MdiBullhornVariantOutline MdiBullseye
    MdiBullseyeArrow MdiBunkBed MdiBunkBedOutline MdiBus MdiBusArticulatedEnd MdiBusArticulatedFront MdiBusDoubleDecker
    MdiBusElectric MdiBusMultiple MdiBusSchool MdiBusSide MdiBusSign MdiBusStop MdiBusStopCovered MdiBusStopUncovered
    MdiBusWrench MdiButterfly MdiButterflyOutline MdiButtonCursor MdiButtonPointer MdiCabinAFrame MdiCableData MdiCached
    MdiCactus MdiCake MdiCakeLayered MdiCakeVariant MdiCakeVariantOutline MdiCalculator MdiCalculatorVariant
    MdiCalculatorVariantOutline MdiCalendar MdiCalendarOutline MdiCamcorder MdiCamera MdiCameraOutline MdiCampfire
    MdiCancel MdiCandelabra MdiCandelabraFire MdiCandle MdiCandy MdiCandyOutline MdiCandycane MdiCannabis MdiCar
    MdiCarConvertible MdiCarEstate MdiCarOutline MdiCarPickup MdiCarSide MdiCarSports MdiCarabiner MdiCaravan MdiCard
    MdiCardMinus MdiCardMinusOutline MdiCardMultiple MdiCardMultipleOutline MdiCardOutline MdiCardPlus
    MdiCardPlusOutline MdiCardRemove MdiCardRemoveOutline MdiCardText MdiCardTextOutline MdiCards MdiCardsClub
    MdiCardsClubOutline MdiCardsDiamond MdiCardsDiamondOutline MdiCardsHeart MdiCardsHeartOutline MdiCardsOutline
    MdiCardsPlaying MdiCardsPlayingClub MdiCardsPlayingDiamond MdiCardsPlayingHeart MdiCardsPlayingOutline
    MdiCardsPlayingSpade MdiCardsSpade MdiCardsSpadeOutline MdiCardsVariant MdiCarrot MdiCart MdiCartArrowDown
    MdiCartArrowRight MdiCartArrowUp MdiCartHeart MdiCartMinus MdiCartOutline MdiCartPercent MdiCartPlus MdiCartVariant
    MdiCaseSensitiveAlt MdiCash MdiCash100 MdiCashFast MdiCashMinus MdiCashMultiple MdiCashPlus MdiCashRefund
    MdiCashRegister MdiCassette MdiCast MdiCastAudio MdiCastAudioVariant MdiCastConnected MdiCastEducation
    MdiCastVariant MdiCastle MdiCat MdiCctv MdiCellphone MdiCertificate MdiCertificateOutline MdiChairRolling
    MdiChairSchool MdiChandelier MdiCharity MdiChat MdiChatOutline MdiChatQuestion MdiChatQuestionOutline MdiCheck
    MdiCheckAll MdiCheckBold MdiCheckCircle MdiCheckCircleOutline MdiCheckDecagram MdiCheckDecagramOutline
    MdiCheckOutline MdiCheckUnderline MdiCheckUnderlineCircle MdiCheckbook MdiCheckbookArrowLeft MdiCheckbookArrowRight
    MdiCheckboxOutline MdiCheckerboard MdiCheckerboardMinus MdiCheckerboardPlus MdiCheese MdiChefHat MdiChemicalWeapon
    MdiChessBishop MdiChessKing MdiChessKnight MdiChessPawn MdiChessQueen MdiChessRook MdiChevronDoubleDown
    MdiChevronDoubleLeft MdiChevronDoubleRight MdiChevronDoubleUp MdiChevronDown MdiChevronDownBox MdiChevronDownCircle
    MdiChevronLeft MdiChevronLeftBox MdiChevronLeftCircle MdiChevronRight MdiChevronRightBox MdiChevronRightCircle
    MdiChevronTripleDown MdiChevronTripleLeft MdiChevronTripleRight MdiChevronTripleUp MdiChevronUp MdiChevronUpBox
    MdiChevronUpCircle MdiChiliHot MdiChiliHotOutline MdiChiliMedium MdiChiliMediumOutline MdiChiliMild
    MdiChiliMildOutline MdiChip MdiChurch MdiChurchOutline MdiCigar MdiCircle MdiCircleBox MdiCircleBoxOutline
    MdiCircleDouble MdiCircleExpand MdiCircleHalf MdiCircleHalfFull MdiCircleMedium MdiCircleMultiple
    MdiCircleMultipleOutline MdiCircleOpacity MdiCircleOutline MdiCircleSlice1 MdiCircleSlice2 MdiCircleSlice3
    MdiCircleSlice4 MdiCircleSlice5 MdiCircleSlice6 MdiCircleSlice7 MdiCircleSlice8 MdiCircleSmall MdiCircularSaw
    MdiCity MdiCitySwitch MdiCityVariant MdiCityVariantOutline MdiClipboard MdiClipboardOutline MdiClippy MdiClock
    MdiClockFast MdiClockOutline MdiClose MdiCloseBox MdiCloseBoxOutline MdiCloseCircle MdiCloseCircleOutline
    MdiCloseOctagon MdiCloseOctagonOutline MdiCloseOutline MdiCloseThick MdiClosedCaption MdiClosedCaptionOutline
    MdiCloud MdiCloudOutline MdiClouds MdiClover MdiCloverOutline MdiCoachLamp MdiCoachLampVariant MdiCoatRack MdiCoffee
    MdiCoffeeMaker MdiCoffeeMakerOutline MdiCoffeeOutline MdiCoffeeToGo MdiCoffin MdiCog MdiCogBox MdiCogClockwise
    MdiCogCounterclockwise MdiCogOutline MdiCogPause MdiCogPauseOutline MdiCogPlay MdiCogPlayOutline MdiCogStop
    MdiCogStopOutline MdiCogTransfer MdiCogTransferOutline MdiCogs MdiCollage MdiCollapseAll MdiCollapseAllOutline
    MdiColorHelper MdiComma MdiCommaBox MdiCommaBoxOutline MdiCommaCircle MdiCommaCircleOutline MdiComment
    MdiCommentOutline MdiCompare MdiCompareHorizontal MdiCompareVertical MdiCompass MdiCompassOutline MdiCompassRose
    MdiCompost MdiCone MdiConnection MdiConsole MdiConsolidate MdiContactlessPayment MdiContactlessPaymentCircle
    MdiContacts MdiContactsOutline MdiContain MdiContainEnd MdiContainStart MdiContrast MdiContrastBox MdiContrastCircle
    MdiController MdiControllerClassic MdiControllerClassicOutline MdiCookie MdiCookieMinus MdiCookieMinusOutline
    MdiCookieOutline MdiCookiePlus MdiCookiePlusOutline MdiCoolantTemperature MdiCopyleft MdiCopyright MdiCorn
    MdiCosineWave MdiCounter MdiCountertop MdiCountertopOutline MdiCow MdiCpu32Bit MdiCpu64Bit MdiCradle
    MdiCradleOutline MdiCrane MdiCreation MdiCreationOutline MdiCricket MdiCrop MdiCross MdiCrossBolnisi MdiCrossCeltic
    MdiCrossOutline MdiCrosshairs MdiCrosshairsGps MdiCrosshairsQuestion MdiCrowd MdiCrown MdiCrownCircle
    MdiCrownCircleOutline MdiCrownOutline MdiCrystalBall MdiCube MdiCubeOutline MdiCubeScan MdiCubeSend MdiCubeUnfolded
    MdiCup MdiCupOutline MdiCupWater MdiCupboard MdiCupboardOutline MdiCupcake MdiCurling MdiCurrencyBdt MdiCurrencyBrl
    MdiCurrencyBtc MdiCurrencyCny MdiCurrencyEth MdiCurrencyEur MdiCurrencyFra MdiCurrencyGbp MdiCurrencyIls
    MdiCurrencyInr MdiCurrencyJpy MdiCurrencyKrw MdiCurrencyKzt MdiCurrencyMnt MdiCurrencyNgn MdiCurrencyPhp
    MdiCurrencyRial MdiCurrencyRub MdiCurrencyRupee MdiCurrencySign MdiCurrencyThb MdiCurrencyTry MdiCurrencyTwd
    MdiCurrencyUah MdiCurrencyUsd MdiCurrentAc MdiCurrentDc MdiCurtains MdiCurtainsClosed MdiCylinder MdiDanceBallroom
    MdiDancePole MdiDataMatrix MdiDataMatrixMinus MdiDataMatrixPlus MdiDataMatrixScan MdiDatabase MdiDatabaseOutline
    MdiDebugStepInto MdiDebugStepOut MdiDebugStepOver MdiDecagram MdiDecagramOutline MdiDecimal MdiDelete
    MdiDeleteCircle MdiDeleteCircleOutline MdiDeleteEmpty MdiDeleteEmptyOutline MdiDeleteForever MdiDeleteForeverOutline
    MdiDeleteOutline MdiDeleteRestore MdiDeleteSweep MdiDeleteSweepOutline MdiDeleteVariant MdiDelta MdiDesk MdiDeskLamp
    MdiDeskLampOn MdiDeskphone MdiDetails MdiDevTo MdiDeveloperBoard MdiDevices MdiDharmachakra MdiDiabetes MdiDialpad
    MdiDiameter MdiDiameterOutline MdiDiameterVariant MdiDiamond MdiDiamondOutline MdiDiamondStone MdiDiaperOutline
    MdiDice1 MdiDice1Outline MdiDice2 MdiDice2Outline MdiDice3 MdiDice3Outline MdiDice4 MdiDice4Outline MdiDice5
    MdiDice5Outline MdiDice6 MdiDice6Outline MdiDiceD10 MdiDiceD10Outline MdiDiceD12 MdiDiceD12Outline MdiDiceD20
    MdiDiceD20Outline MdiDiceD4 MdiDiceD4Outline MdiDiceD6 MdiDiceD6Outline MdiDiceD8 MdiDiceD8Outline MdiDiceMultiple
    MdiDiceMultipleOutline MdiDipSwitch MdiDirections MdiDirectionsFork MdiDisc MdiDiscPlayer MdiDishwasher MdiDiversify
    MdiDiving MdiDivingFlippers MdiDivingHelmet MdiDivingScuba MdiDivingScubaFlag MdiDivingScubaMask MdiDivingScubaTank
    MdiDivingSnorkel MdiDivision MdiDivisionBox MdiDna MdiDoctor MdiDog MdiDogService MdiDogSide MdiDolly MdiDolphin
    MdiDomain MdiDomainPlus MdiDomainSwitch MdiDomeLight MdiDominoMask MdiDonkey MdiDoor MdiDoorClosed MdiDoorOpen
    MdiDoorSliding MdiDoorSlidingOpen MdiDoorbell MdiDoorbellVideo MdiDownload MdiDownloadOutline MdiDrag MdiDramaMasks
    MdiDraw MdiDrawPen MdiDrawing MdiDrawingBox MdiDresser MdiDresserOutline MdiDrone MdiDuck MdiDumbbell MdiDumpTruck
    MdiEarHearing MdiEarHearingLoop MdiEarbuds MdiEarbudsOutline MdiEarth MdiEarthArrowDown MdiEarthArrowLeft
    MdiEarthArrowRight MdiEarthArrowUp MdiEarthBox MdiEarthBoxMinus MdiEarthBoxPlus MdiEarthMinus MdiEarthPlus MdiEgg
    MdiEggEaster MdiEggFried MdiEggOutline MdiEiffelTower MdiEightTrack MdiEject MdiEjectCircle MdiEjectCircleOutline
    MdiEjectOutline MdiElectricSwitch MdiElectricSwitchClosed MdiElephant MdiElevationDecline MdiElevationRise
    MdiElevator MdiElevatorDown MdiElevatorPassenger MdiElevatorPassengerOutline MdiElevatorUp MdiEllipse
    MdiEllipseOutline MdiEmail MdiEmailOpen MdiEmailOpenOutline MdiEmailOutline MdiEmoticon MdiEmoticonAngry
    MdiEmoticonAngryOutline MdiEmoticonConfused MdiEmoticonConfusedOutline MdiEmoticonCool MdiEmoticonCoolOutline
    MdiEmoticonCry MdiEmoticonCryOutline MdiEmoticonDead MdiEmoticonDeadOutline MdiEmoticonDevil MdiEmoticonDevilOutline
    MdiEmoticonExcited MdiEmoticonExcitedOutline MdiEmoticonFrown MdiEmoticonFrownOutline MdiEmoticonHappy
    MdiEmoticonHappyOutline MdiEmoticonKiss MdiEmoticonKissOutline MdiEmoticonLol MdiEmoticonLolOutline MdiEmoticonMinus
    MdiEmoticonMinusOutline MdiEmoticonNeutral MdiEmoticonNeutralOutline MdiEmoticonOutline MdiEmoticonPlus
    MdiEmoticonPlusOutline MdiEmoticonPoop MdiEmoticonPoopOutline MdiEmoticonSad MdiEmoticonSadOutline MdiEmoticonSick
    MdiEmoticonSickOutline MdiEmoticonTongue MdiEmoticonTongueOutline MdiEmoticonWink MdiEmoticonWinkOutline MdiEngine
    MdiEngineOutline MdiEpsilon MdiEqual MdiEqualBox MdiEqualizer MdiEqualizerOutline MdiEraser MdiEraserVariant
    MdiEscalator MdiEscalatorBox MdiEscalatorDown MdiEscalatorUp MdiEt MdiEthernet MdiEthernetCable MdiExcavator
    MdiExclamation MdiExclamationThick MdiExitRun MdiExitToApp MdiExpandAll MdiExpandAllOutline MdiExpansionCard
    MdiExpansionCardVariant MdiExponent MdiExponentBox MdiExport MdiExportVariant MdiEye MdiEyeArrowLeft
    MdiEyeArrowRight MdiEyeCircle MdiEyeCircleOutline MdiEyeClosed MdiEyeMinus MdiEyeMinusOutline MdiEyeOutline
    MdiEyePlus MdiEyePlusOutline MdiEyedropper MdiEyedropperMinus MdiEyedropperPlus MdiEyedropperVariant MdiFaceAgent
    MdiFaceMan MdiFaceManOutline MdiFaceManProfile MdiFaceManShimmer MdiFaceMask MdiFaceMaskOutline MdiFaceRecognition
    MdiFaceWoman MdiFaceWomanOutline MdiFaceWomanProfile MdiFaceWomanShimmer MdiFactory MdiFamilyTree MdiFan
    MdiFastForward MdiFastForwardOutline MdiFaucet MdiFaucetVariant MdiFax MdiFeather MdiFence MdiFenceElectric
    MdiFencing MdiFerrisWheel MdiFerry MdiFile MdiFileOutline MdiFilm MdiFilmstrip MdiFilmstripBox MdiFilter
    MdiFilterOutline MdiFinance MdiFindReplace MdiFingerprint MdiFire MdiFireCircle MdiFireExtinguisher MdiFireHydrant
    MdiFireStation MdiFireTruck MdiFireplace MdiFirewire MdiFirework MdiFish MdiFishbowl MdiFishbowlOutline MdiFitToPage
    MdiFitToScreen MdiFlag MdiFlagCheckered MdiFlagMinus MdiFlagMinusOutline MdiFlagOutline MdiFlagPlus
    MdiFlagPlusOutline MdiFlagTriangle MdiFlagVariant MdiFlagVariantMinus MdiFlagVariantOutline MdiFlagVariantPlus
    MdiFlare MdiFlash MdiFlashOutline MdiFlashRedEye MdiFlashTriangle MdiFlashTriangleOutline MdiFlashlight MdiFlask
    MdiFlaskEmpty MdiFlaskEmptyMinus MdiFlaskEmptyOutline MdiFlaskEmptyPlus MdiFlaskMinus MdiFlaskMinusOutline
    MdiFlaskOutline MdiFlaskPlus MdiFlaskPlusOutline MdiFlaskRoundBottom MdiFlaskRoundBottomEmpty MdiFleurDeLis
    MdiFloorLamp MdiFloorLampDual MdiFloorLampOutline MdiFloorLampTorchiere MdiFloorLampTorchiereVariant MdiFloorPlan
    MdiFloppy MdiFloppyVariant MdiFlower MdiFlowerOutline MdiFlowerPollen MdiFlowerPollenOutline MdiFlowerPoppy
    MdiFlowerTulip MdiFlowerTulipOutline MdiFolder MdiFolderOutline MdiFood MdiFoodApple MdiFoodAppleOutline
    MdiFoodCroissant MdiFoodDrumstick MdiFoodDrumstickOutline MdiFoodForkDrink MdiFoodHalal MdiFoodHotDog MdiFoodKosher
    MdiFoodOutline MdiFoodSteak MdiFoodTakeoutBox MdiFoodTurkey MdiFoodVariant MdiFootPrint MdiFootball
    MdiFootballAustralian MdiFootballHelmet MdiForest MdiForestOutline MdiForklift MdiForum MdiForumMinus
    MdiForumMinusOutline MdiForumOutline MdiForumPlus MdiForumPlusOutline MdiForward MdiForwardburger MdiFountain
    MdiFountainPen MdiFountainPenTip MdiFractionOneHalf MdiFrenchFries MdiFrequentlyAskedQuestions MdiFridge
    MdiFridgeBottom MdiFridgeIndustrial MdiFridgeIndustrialOutline MdiFridgeOutline MdiFridgeTop MdiFridgeVariant
    MdiFridgeVariantOutline MdiFruitCherries MdiFruitCitrus MdiFruitGrapes MdiFruitGrapesOutline MdiFruitPear
    MdiFruitPineapple MdiFruitWatermelon MdiFuel MdiFuelCell MdiFullscreen MdiFullscreenExit MdiFunction
    MdiFunctionVariant MdiFuriganaHorizontal MdiFuriganaVertical MdiFuse MdiFuseBlade MdiGamepad MdiGamepadOutline
    MdiGamepadVariant MdiGamepadVariantOutline MdiGamma MdiGantryCrane MdiGarage MdiGarageOpen MdiGarageOpenVariant
    MdiGarageVariant MdiGasBurner MdiGasCylinder MdiGasStation MdiGasStationInUse MdiGasStationOutline MdiGate
    MdiGateAnd MdiGateArrowLeft MdiGateArrowRight MdiGateBuffer MdiGateNand MdiGateNor MdiGateNot MdiGateOpen MdiGateOr
    MdiGateXnor MdiGateXor MdiGauge MdiGaugeEmpty MdiGaugeFull MdiGaugeLow MdiGavel MdiGenderFemale MdiGenderMale
    MdiGenderMaleFemale MdiGenderMaleFemaleVariant MdiGenderNonBinary MdiGenderTransgender MdiGeneratorMobile
    MdiGeneratorPortable MdiGeneratorStationary MdiGesture MdiGhost MdiGhostOutline MdiGift MdiGiftOpen
    MdiGiftOpenOutline MdiGiftOutline MdiGlassCocktail MdiGlassFlute MdiGlassFragile MdiGlassMug MdiGlassMugVariant
    MdiGlassPintOutline MdiGlassStange MdiGlassTulip MdiGlassWine MdiGlasses MdiGlobeLight MdiGlobeLightOutline
    MdiGlobeModel MdiGoKart MdiGoKartTrack MdiGold MdiGolf MdiGolfCart MdiGolfTee MdiGondola MdiGradientHorizontal
    MdiGradientVertical MdiGrain MdiGraph MdiGraphOutline MdiGrass MdiGraveStone MdiGreasePencil MdiGreaterThan
    MdiGreaterThanOrEqual MdiGreenhouse MdiGrid MdiGridLarge MdiGrill MdiGrillOutline MdiGroup MdiGuitarAcoustic
    MdiGuitarElectric MdiGuitarPick MdiGuitarPickOutline MdiGuyFawkesMask MdiGymnastics MdiHail MdiHairDryer
    MdiHairDryerOutline MdiHalloween MdiHamburger MdiHamburgerMinus MdiHamburgerPlus MdiHammer MdiHammerScrewdriver
    MdiHammerSickle MdiHammerWrench MdiHandBackLeft MdiHandBackRight MdiHandClap MdiHandCoin MdiHandCoinOutline
    MdiHandCycle MdiHandExtended MdiHandExtendedOutline MdiHandFrontLeft MdiHandFrontRight MdiHandHeart
    MdiHandHeartOutline MdiHandOkay MdiHandPeace MdiHandPeaceVariant MdiHandPointingDown MdiHandPointingLeft
    MdiHandPointingRight MdiHandPointingUp MdiHandSaw MdiHandWash MdiHandWashOutline MdiHandWater MdiHandWave
    MdiHandWaveOutline MdiHandball MdiHandcuffs MdiHandsPray MdiHandshake MdiHandshakeOutline MdiHanger MdiHardHat
    MdiHarddisk MdiHarddiskPlus MdiHatFedora MdiHazardLights MdiHead MdiHeadDotsHorizontal MdiHeadFlash
    MdiHeadFlashOutline MdiHeadHeart MdiHeadHeartOutline MdiHeadLightbulb MdiHeadLightbulbOutline MdiHeadMinus
    MdiHeadMinusOutline MdiHeadOutline MdiHeadPlus MdiHeadPlusOutline MdiHeadQuestion MdiHeadQuestionOutline
    MdiHeadSnowflake MdiHeadSnowflakeOutline MdiHeadphones MdiHeadphonesBox MdiHeadset MdiHeadsetDock MdiHeart
    MdiHeartBox MdiHeartBoxOutline MdiHeartBroken MdiHeartBrokenOutline MdiHeartCircle MdiHeartCircleOutline
    MdiHeartFlash MdiHeartHalf MdiHeartHalfFull MdiHeartHalfOutline MdiHeartMinus MdiHeartMinusOutline MdiHeartMultiple
    MdiHeartMultipleOutline MdiHeartOutline MdiHeartPlus MdiHeartPlusOutline MdiHeartPulse MdiHeatingCoil MdiHelicopter
    MdiHelp MdiHelpBox MdiHelpBoxOutline MdiHelpCircle MdiHelpCircleOutline MdiHelpRhombus MdiHelpRhombusOutline
    MdiHexadecimal MdiHexagon MdiHexagonMultiple MdiHexagonMultipleOutline MdiHexagonOutline MdiHexagonSlice1
    MdiHexagonSlice2 MdiHexagonSlice3 MdiHexagonSlice4 MdiHexagonSlice5 MdiHexagonSlice6 MdiHexagram MdiHexagramOutline
    MdiHighDefinition MdiHighDefinitionBox MdiHighway MdiHiking MdiHistory MdiHockeyPuck MdiHockeySticks MdiHololens
    MdiHome MdiHomeCity MdiHomeCityOutline MdiHomeGroup MdiHomeModern MdiHomeOutline MdiHook MdiHoopHouse MdiHops
    MdiHorizontalRotateClockwise MdiHorizontalRotateCounterclockwise MdiHorse MdiHorseHuman MdiHorseVariant
    MdiHorseVariantFast MdiHorseshoe MdiHospital MdiHospitalBox MdiHospitalBoxOutline MdiHospitalBuilding MdiHotTub
    MdiHours12 MdiHours24 MdiHub MdiHubOutline MdiHubspot MdiHuman MdiHumanBabyChangingTable MdiHumanCane
    MdiHumanCapacityDecrease MdiHumanCapacityIncrease MdiHumanChild MdiHumanDolly MdiHumanFemale MdiHumanFemaleBoy
    MdiHumanFemaleDance MdiHumanFemaleFemale MdiHumanFemaleFemaleChild MdiHumanFemaleGirl MdiHumanGreeting
    MdiHumanGreetingProximity MdiHumanGreetingVariant MdiHumanHandsdown MdiHumanHandsup MdiHumanMale MdiHumanMaleBoard
    MdiHumanMaleBoardPoll MdiHumanMaleBoy MdiHumanMaleChild MdiHumanMaleFemale MdiHumanMaleFemaleChild MdiHumanMaleGirl
    MdiHumanMaleHeight MdiHumanMaleHeightVariant MdiHumanMaleMale MdiHumanMaleMaleChild MdiHumanNonBinary
    MdiHumanPregnant MdiHumanQueue MdiHumanScooter MdiHumanWalker MdiHumanWheelchair MdiHumanWhiteCane MdiHvac
    MdiHydraulicOilLevel MdiHydraulicOilTemperature MdiHydroPower MdiHydrogenStation MdiIceCream MdiIcePop MdiIdCard
    MdiIdentifier MdiIdeogramCjk MdiIdeogramCjkVariant MdiImage MdiImageFilterHdr MdiImageOutline MdiImport MdiInbox
    MdiInboxArrowDown MdiInboxArrowUp MdiInboxFull MdiInboxFullOutline MdiInboxMultiple MdiInboxMultipleOutline
    MdiInboxOutline MdiIncognito MdiIncognitoCircle MdiInduction MdiInfinity MdiInformation MdiInformationBox
    MdiInformationBoxOutline MdiInformationOutline MdiInformationSlabBox MdiInformationSlabCircle
    MdiInformationSlabSymbol MdiInformationSymbol MdiInformationVariant MdiInformationVariantBox
    MdiInformationVariantCircle MdiInstrumentTriangle MdiIntegratedCircuitChip MdiInvertColors MdiInvoice
    MdiInvoiceOutline MdiIp MdiIpOutline MdiIpod MdiIron MdiIronBoard MdiIronOutline MdiIsland MdiIslandVariant MdiIvBag
    MdiJeepney MdiJellyfish MdiJellyfishOutline MdiJumpRope MdiKabaddi MdiKangaroo MdiKarate MdiKayaking MdiKeg
    MdiKettle MdiKettleOutline MdiKettlePourOver MdiKettleSteam MdiKettleSteamOutline MdiKettlebell MdiKey
    MdiKeyArrowRight MdiKeyChain MdiKeyChainVariant MdiKeyChange MdiKeyMinus MdiKeyOutline MdiKeyPlus MdiKeyStar
    MdiKeyVariant MdiKeyboard MdiKeyboardOutline MdiKhanda MdiKite MdiKiteOutline MdiKitesurfing MdiKlingon MdiKnife
    MdiKnifeMilitary MdiKnob MdiKoala MdiLabel MdiLabelMultiple MdiLabelMultipleOutline MdiLabelOutline MdiLabelPercent
    MdiLabelPercentOutline MdiLabelVariant MdiLabelVariantOutline MdiLadder MdiLadybug MdiLambda MdiLamp MdiLampOutline
    MdiLamps MdiLampsOutline MdiLan MdiLandslide MdiLandslideOutline MdiLaptop MdiLaptopAccount MdiLaserPointer MdiLasso
    MdiLatitude MdiLaunch MdiLavaLamp MdiLayers MdiLayersOutline MdiLeadPencil MdiLeaf MdiLeafCircle
    MdiLeafCircleOutline MdiLeafMaple MdiLeak MdiLectern MdiLedOutline MdiLeek MdiLessThan MdiLessThanOrEqual MdiLibrary
    MdiLibraryOutline MdiLibraryShelves MdiLicense MdiLifebuoy MdiLightbulb MdiLightbulbOn MdiLightbulbOnOutline
    MdiLightbulbOutline MdiLighthouse MdiLighthouseOn MdiLightningBolt MdiLightningBoltCircle MdiLightningBoltOutline
    MdiLineScan MdiLingerie MdiLink MdiLipstick MdiLiquidSpot MdiLiquor MdiLoading MdiLocationEnter MdiLocationExit
    MdiLock MdiLockOpen MdiLockOpenOutline MdiLockOpenVariant MdiLockOutline MdiLocker MdiLockerMultiple MdiLogin
    MdiLoginVariant MdiLogout MdiLogoutVariant MdiLongitude MdiLooks MdiLotion MdiLotionOutline MdiLotionPlus
    MdiLotionPlusOutline MdiLoupe MdiLungs MdiMace MdiMagazinePistol MdiMagazineRifle MdiMagicStaff MdiMagnet
    MdiMagnetOn MdiMagnify MdiMail MdiMailbox MdiMailboxOpen MdiMailboxOpenOutline MdiMailboxOpenUp MdiMailboxOutline
    MdiMailboxUp MdiMailboxUpOutline MdiMap MdiMapLegend MdiMapMarker MdiMapMarkerOutline MdiMapMarkerPath MdiMapOutline
    MdiMargin MdiMarker MdiMathCompass MdiMatrix MdiMedal MdiMedalOutline MdiMedicalBag MdiMedicalCottonSwab
    MdiMedication MdiMedicationOutline MdiMeditation MdiMemory MdiMemoryArrowDown MdiMenorah MdiMenorahFire MdiMenu
    MdiMerge MdiMessage MdiMessageOutline MdiMessageText MdiMessageTextOutline MdiMeteor MdiMetronome MdiMetronomeTick
    MdiMicroSd MdiMicrophone MdiMicrophoneMessage MdiMicrophoneMinus MdiMicrophoneOutline MdiMicrophonePlus
    MdiMicrophoneQuestion MdiMicrophoneQuestionOutline MdiMicrophoneVariant MdiMicroscope MdiMicrowave MdiMiddleware
    MdiMiddlewareOutline MdiMidi MdiMidiPort MdiMine MdiMiniSd MdiMinidisc MdiMinus MdiMinusBox MdiMinusBoxOutline
    MdiMinusCircle MdiMinusCircleOutline MdiMinusThick MdiMirror MdiMirrorRectangle MdiMirrorVariant MdiMixedMartialArts
    MdiMixedReality MdiMolecule MdiMoleculeCo MdiMoleculeCo2 MdiMonitor MdiMoonFirstQuarter MdiMoonFull
    MdiMoonLastQuarter MdiMoonNew MdiMoonWaningCrescent MdiMoonWaningGibbous MdiMoonWaxingCrescent MdiMoonWaxingGibbous
    MdiMoped MdiMopedElectric MdiMopedElectricOutline MdiMopedOutline MdiMore MdiMortarPestle MdiMortarPestlePlus
    MdiMosque MdiMosqueOutline MdiMotherHeart MdiMotherNurse MdiMotion MdiMotionOutline MdiMotionPause
    MdiMotionPauseOutline MdiMotionPlay MdiMotionPlayOutline MdiMotorbike MdiMotorbikeElectric MdiMouse
    MdiMouseLeftClick MdiMouseMoveDown MdiMouseMoveUp MdiMouseMoveVertical MdiMouseOutline MdiMouseRightClick
    MdiMouseScrollWheel MdiMouseVariant MdiMoveResize MdiMoveResizeVariant MdiMovie MdiMovieOpen MdiMovieOpenOutline
    MdiMovieOutline MdiMower MdiMowerBag MdiMowerBagOn MdiMowerOn MdiMuffin MdiMulticast MdiMultimedia MdiMultiplication
    MdiMultiplicationBox MdiMushroom MdiMushroomOutline MdiMusic MdiMusicAccidentalDoubleFlat
    MdiMusicAccidentalDoubleSharp MdiMusicAccidentalFlat MdiMusicAccidentalNatural MdiMusicAccidentalSharp MdiMusicBox
    MdiMusicBoxOutline MdiMusicCircle MdiMusicCircleOutline MdiMusicClefAlto MdiMusicClefBass MdiMusicClefTreble
    MdiMusicNote MdiMusicNoteEighth MdiMusicNoteEighthDotted MdiMusicNoteHalf MdiMusicNoteHalfDotted MdiMusicNoteMinus
    MdiMusicNoteOutline MdiMusicNotePlus MdiMusicNoteQuarter MdiMusicNoteQuarterDotted MdiMusicNoteSixteenth
    MdiMusicNoteSixteenthDotted MdiMusicNoteWhole MdiMusicNoteWholeDotted MdiMusicRestEighth MdiMusicRestHalf
    MdiMusicRestQuarter MdiMusicRestSixteenth MdiMusicRestWhole MdiMustache MdiNail MdiNas MdiNature MdiNatureOutline
    MdiNaturePeople MdiNaturePeopleOutline MdiNavigation MdiNavigationOutline MdiNavigationVariant
    MdiNavigationVariantOutline MdiNearMe MdiNecklace MdiNeedle MdiNetwork MdiNetworkOutline MdiNewBox MdiNewspaper
    MdiNewspaperMinus MdiNewspaperPlus MdiNewspaperVariant MdiNewspaperVariantOutline MdiNinja MdiNoodles MdiNotEqual
    MdiNotEqualVariant MdiNote MdiNoteOutline MdiNotebook MdiNotebookOutline MdiNotificationClearAll MdiNuke MdiNull
    MdiNumeric MdiNumeric0 MdiNumeric0Box MdiNumeric0BoxOutline MdiNumeric0Circle MdiNumeric0CircleOutline MdiNumeric1
    MdiNumeric10 MdiNumeric10Box MdiNumeric10BoxOutline MdiNumeric10Circle MdiNumeric10CircleOutline MdiNumeric1Box
    MdiNumeric1BoxOutline MdiNumeric1Circle MdiNumeric1CircleOutline MdiNumeric2 MdiNumeric2Box MdiNumeric2BoxOutline
    MdiNumeric2Circle MdiNumeric2CircleOutline MdiNumeric3 MdiNumeric3Box MdiNumeric3BoxOutline MdiNumeric3Circle
    MdiNumeric3CircleOutline MdiNumeric4 MdiNumeric4Box MdiNumeric4BoxOutline MdiNumeric4Circle MdiNumeric4CircleOutline
    MdiNumeric5 MdiNumeric5Box MdiNumeric5BoxOutline MdiNumeric5Circle MdiNumeric5CircleOutline MdiNumeric6
    MdiNumeric6Box MdiNumeric6BoxOutline MdiNumeric6Circle MdiNumeric6CircleOutline MdiNumeric7 MdiNumeric7Box
    MdiNumeric7BoxOutline MdiNumeric7Circle MdiNumeric7CircleOutline MdiNumeric8 MdiNumeric8Box MdiNumeric8BoxOutline
    MdiNumeric8Circle MdiNumeric8CircleOutline MdiNumeric9 MdiNumeric9Box MdiNumeric9BoxOutline MdiNumeric9Circle
    MdiNumeric9CircleOutline MdiNumeric9Plus MdiNumeric9PlusBox MdiNumeric9PlusCircle MdiNumericNegative1
    MdiNumericPositive1 MdiNut MdiNutrition MdiOar MdiOcarina MdiOcr MdiOctagon MdiOctagonOutline MdiOctagram
    MdiOctagramMinus MdiOctagramMinusOutline MdiOctagramOutline MdiOctagramPlus MdiOctagramPlusOutline MdiOctahedron
    MdiOffer MdiOfficeBuilding MdiOfficeBuildingOutline MdiOil MdiOilLamp MdiOilLevel MdiOilTemperature MdiOm MdiOmega
    MdiOneUp MdiOpacity MdiOpenInApp MdiOpenInNew MdiOpenSourceInitiative MdiOrbit MdiOrbitVariant MdiOrnament
    MdiOrnamentVariant MdiOutdoorLamp MdiOverscan MdiOwl MdiPackage MdiPackageVariant MdiPackageVariantClosed MdiPail
    MdiPailMinus MdiPailMinusOutline MdiPailOutline MdiPailPlus MdiPailPlusOutline MdiPalette MdiPaletteAdvanced
    MdiPaletteOutline MdiPaletteSwatch MdiPaletteSwatchOutline MdiPaletteSwatchVariant MdiPalmTree MdiPan MdiPanda
    MdiPanorama MdiPanoramaOutline MdiPaperCutVertical MdiPaperRoll MdiPaperRollOutline MdiPaperclip MdiPaperclipMinus
    MdiPaperclipPlus MdiParachute MdiParachuteOutline MdiParagliding MdiParking MdiPartyPopper MdiPassport
    MdiPassportBiometric MdiPassportMinus MdiPassportPlus MdiPasta MdiPatioHeater MdiPause MdiPauseBox
    MdiPauseBoxOutline MdiPauseCircle MdiPauseCircleOutline MdiPauseOctagon MdiPauseOctagonOutline MdiPaw MdiPawOutline
    MdiPeace MdiPeanut MdiPeanutOutline MdiPen MdiPenMinus MdiPenPlus MdiPencil MdiPencilBox MdiPencilBoxOutline
    MdiPencilCircle MdiPencilCircleOutline MdiPencilMinus MdiPencilMinusOutline MdiPencilOutline MdiPencilPlus
    MdiPencilPlusOutline MdiPencilRuler MdiPencilRulerOutline MdiPenguin MdiPentagon MdiPentagonOutline MdiPentagram
    MdiPercent MdiPercentBox MdiPercentBoxOutline MdiPercentCircle MdiPercentCircleOutline MdiPercentOutline
    MdiPeriodicTable MdiPerspectiveLess MdiPerspectiveMore MdiPh MdiPhone MdiPhoneClassic MdiPhoneOutline MdiPi MdiPiBox
    MdiPiHole MdiPiano MdiPickaxe MdiPier MdiPierCrane MdiPig MdiPigVariant MdiPigVariantOutline MdiPiggyBank
    MdiPiggyBankOutline MdiPill MdiPillMultiple MdiPillar MdiPin MdiPinOutline MdiPineTree MdiPineTreeBox
    MdiPineTreeFire MdiPineTreeVariant MdiPinwheel MdiPinwheelOutline MdiPipe MdiPipeDisconnected MdiPipeLeak
    MdiPipeValve MdiPipeWrench MdiPirate MdiPistol MdiPiston MdiPitchfork MdiPizza MdiPlaneCar MdiPlaneTrain MdiPlay
    MdiPlayOutline MdiPliers MdiPlus MdiPlusBox MdiPlusBoxOutline MdiPlusCircle MdiPlusCircleOutline MdiPlusMinus
    MdiPlusOutline MdiPlusThick MdiPocket MdiPodcast MdiPodium MdiPodiumBronze MdiPodiumGold MdiPodiumSilver
    MdiPointOfSale MdiPokerChip MdiPolaroid MdiPoliceBadge MdiPoliceBadgeOutline MdiPoliceStation MdiPoll MdiPolo
    MdiPool MdiPoolThermometer MdiPopcorn MdiPost MdiPostLamp MdiPostOutline MdiPostageStamp MdiPot MdiPotMix
    MdiPotMixOutline MdiPotOutline MdiPotSteam MdiPotSteamOutline MdiPound MdiPoundBox MdiPoundBoxOutline MdiPower
    MdiPrescription MdiPresentation MdiPresentationPlay MdiPretzel MdiPrinter MdiPrinterOutline MdiPriorityHigh
    MdiPriorityLow MdiProfessionalHexagon MdiProjector MdiPropaneTank MdiPropaneTankOutline MdiProtocol MdiPublish
    MdiPulse MdiPump MdiPumpkin MdiPurse MdiPurseOutline MdiPuzzle MdiPuzzleHeart MdiPuzzleHeartOutline MdiPuzzleMinus
    MdiPuzzleMinusOutline MdiPuzzleOutline MdiPuzzlePlus MdiPuzzlePlusOutline MdiPuzzleStar MdiPuzzleStarOutline
    MdiPyramid MdiQrcode MdiQrcodeMinus MdiQrcodePlus MdiQrcodeScan MdiQuadcopter MdiQueueFirstInLastOut MdiRabbit
    MdiRabbitVariant MdiRabbitVariantOutline MdiRacingHelmet MdiRacquetball MdiRadar MdiRadiator MdiRadiatorDisabled
    MdiRadio MdiRadioAm MdiRadioFm MdiRadioHandheld MdiRadioTower MdiRadioactive MdiRadioactiveCircle
    MdiRadioactiveCircleOutline MdiRadioboxBlank MdiRadioboxIndeterminateVariant MdiRadioboxMarked MdiRadiologyBox
    MdiRadiologyBoxOutline MdiRadius MdiRadiusOutline MdiRailroadLight MdiRake MdiRaw MdiRazorDoubleEdge
    MdiRazorSingleEdge MdiRead MdiReceipt MdiReceiptOutline MdiRecord MdiRectangle MdiRectangleOutline MdiRecycle
    MdiRecycleVariant MdiRedo MdiRedoVariant MdiReflectHorizontal MdiReflectVertical MdiRefresh MdiRefreshCircle
    MdiRegex MdiRegisteredTrademark MdiReiterate MdiReload MdiReminder MdiRemote MdiRename MdiRenameBox
    MdiRenameBoxOutline MdiRenameOutline MdiReorderHorizontal MdiReorderVertical MdiRepeat MdiRepeatOnce
    MdiRepeatVariant MdiReplay MdiReply MdiReplyAll MdiReplyAllOutline MdiReplyCircle MdiReplyOutline MdiReproduction
    MdiResistor MdiResistorNodes MdiResize MdiResizeBottomRight MdiResponsive MdiRestart MdiRestore MdiRewind
    MdiRewindOutline MdiRhombus MdiRhombusMedium MdiRhombusMediumOutline MdiRhombusOutline MdiRhombusSplit
    MdiRhombusSplitOutline MdiRibbon MdiRice MdiRickshaw MdiRickshawElectric MdiRing MdiRivet MdiRoad MdiRoadVariant
    MdiRobber MdiRobot MdiRobotAngry MdiRobotAngryOutline MdiRobotHappy MdiRobotHappyOutline MdiRobotIndustrial
    MdiRobotIndustrialOutline MdiRobotOutline MdiRocket MdiRocketLaunch MdiRocketLaunchOutline MdiRocketOutline
    MdiRodent MdiRollerblade MdiRolodex MdiRolodexOutline MdiRomanNumeral1 MdiRomanNumeral10 MdiRomanNumeral2
    MdiRomanNumeral3 MdiRomanNumeral4 MdiRomanNumeral5 MdiRomanNumeral6 MdiRomanNumeral7 MdiRomanNumeral8
    MdiRomanNumeral9 MdiRoomService MdiRoomServiceOutline MdiRotate360 MdiRotate3d MdiRotate3dVariant MdiRotateLeft
    MdiRotateLeftVariant MdiRotateOrbit MdiRotateRight MdiRotateRightVariant MdiRoundedCorner MdiRouter MdiRoutes
    MdiRowing MdiRug MdiRugby MdiRuler MdiRulerSquare MdiRulerSquareCompass MdiRun MdiRunFast MdiRvTruck MdiSack
    MdiSackOutline MdiSackPercent MdiSafe MdiSafeSquare MdiSafeSquareOutline MdiSafetyGoggles MdiSailBoat
    MdiSailBoatSink MdiSale MdiSaleOutline MdiSatellite MdiSatelliteUplink MdiSatelliteVariant MdiSausage MdiSawBlade
    MdiSawtoothWave MdiSaxophone MdiScale MdiScaleBalance MdiScaleBathroom MdiScaleUnbalanced MdiScanHelper MdiScanner
    MdiScatterPlot MdiScatterPlotOutline MdiScent MdiSchool MdiSchoolOutline MdiScissorsCutting MdiScooter
    MdiScooterElectric MdiScoreboard MdiScoreboardOutline MdiScreenRotation MdiScrewFlatTop MdiScrewLag
    MdiScrewMachineFlatTop MdiScrewMachineRoundTop MdiScrewRoundTop MdiScrewdriver MdiScript MdiScriptOutline
    MdiScriptText MdiScriptTextOutline MdiScriptTextPlay MdiSeal MdiSealVariant MdiSearchWeb MdiSeat MdiSeatOutline
    MdiSeatbelt MdiSecurity MdiSeed MdiSeedOutline MdiSeedPlus MdiSeedPlusOutline MdiSeesaw MdiSegment MdiSelect
    MdiSelection MdiSend MdiSendOutline MdiSerialPort MdiServer MdiServerOutline MdiSettingsHelper MdiShaker
    MdiShakerOutline MdiShape MdiShapeCirclePlus MdiShapeOutline MdiShapeOvalPlus MdiShapePlus MdiShapePlusOutline
    MdiShapePolygonPlus MdiShapeRectanglePlus MdiShapeSquarePlus MdiShapeSquareRoundedPlus MdiShare MdiShareOutline
    MdiShark MdiSharkFin MdiSharkFinOutline MdiSheep MdiShield MdiShieldAccount MdiShieldAccountOutline
    MdiShieldAccountVariant MdiShieldAirplane MdiShieldAirplaneOutline MdiShieldBug MdiShieldBugOutline MdiShieldCar
    MdiShieldCross MdiShieldCrossOutline MdiShieldCrown MdiShieldCrownOutline MdiShieldHalf MdiShieldHalfFull
    MdiShieldHome MdiShieldHomeOutline MdiShieldMoon MdiShieldMoonOutline MdiShieldOutline MdiShieldPlus
    MdiShieldPlusOutline MdiShieldStar MdiShieldStarOutline MdiShieldSun MdiShieldSunOutline MdiShieldSword
    MdiShieldSwordOutline MdiShimmer MdiShipWheel MdiShippingPallet MdiShoeBallet MdiShoeCleat MdiShoeFormal MdiShoeHeel
    MdiShoePrint MdiShoeSneaker MdiShopping MdiShoppingMusic MdiShoppingOutline MdiShore MdiShovel MdiShower
    MdiShowerHead MdiShredder MdiShuffle MdiShuffleDisabled MdiShuffleVariant MdiShuriken MdiSickle MdiSigma
    MdiSigmaLower MdiSignCaution MdiSignDirection MdiSignDirectionMinus MdiSignDirectionPlus MdiSignLanguage
    MdiSignLanguageOutline MdiSignPole MdiSignRealEstate MdiSignText MdiSignYield MdiSignal MdiSignature
    MdiSignatureFreehand MdiSignatureImage MdiSignatureText MdiSilo MdiSiloOutline MdiSilverware MdiSilverwareClean
    MdiSilverwareFork MdiSilverwareForkKnife MdiSilverwareSpoon MdiSilverwareVariant MdiSim MdiSimOutline MdiSimpleIcons
    MdiSineWave MdiSitemap MdiSitemapOutline MdiSizeL MdiSizeM MdiSizeS MdiSizeXl MdiSizeXs MdiSizeXxl MdiSizeXxs
    MdiSizeXxxl MdiSkate MdiSkateboard MdiSkateboarding MdiSkewLess MdiSkewMore MdiSki MdiSkiCrossCountry MdiSkiWater
    MdiSkipNext MdiSkipNextOutline MdiSkipPrevious MdiSkipPreviousOutline MdiSkull MdiSkullCrossbones
    MdiSkullCrossbonesOutline MdiSkullOutline MdiSkullScan MdiSkullScanOutline MdiSlashForward MdiSlashForwardBox
    MdiSledding MdiSleep MdiSlide MdiSlopeDownhill MdiSlopeUphill MdiSlotMachine MdiSlotMachineOutline MdiSmog MdiSmoke
    MdiSmokeDetector MdiSmokeDetectorOutline MdiSmokeDetectorVariant MdiSmoking MdiSmokingPipe MdiSnail MdiSnake
    MdiSnowboard MdiSnowflake MdiSnowflakeMelt MdiSnowflakeThermometer MdiSnowflakeVariant MdiSnowman MdiSnowmobile
    MdiSnowshoeing MdiSoccer MdiSoccerField MdiSocialDistance2Meters MdiSocialDistance6Feet MdiSofa MdiSofaOutline
    MdiSofaSingle MdiSofaSingleOutline MdiSolarPanel MdiSolarPanelLarge MdiSolarPower MdiSolarPowerVariant
    MdiSolderingIron MdiSolid MdiSort MdiSoundbar MdiSoySauce MdiSpa MdiSpaOutline MdiSpaceStation MdiSpade MdiSpeaker
    MdiSpear MdiSpeedometer MdiSpeedometerMedium MdiSpeedometerSlow MdiSpellcheck MdiSphere MdiSpider MdiSpiderOutline
    MdiSpiderThread MdiSpiderWeb MdiSpiritLevel MdiSpoonSugar MdiSpotlight MdiSpotlightBeam MdiSpray MdiSprayBottle
    MdiSprinkler MdiSprinklerFire MdiSprinklerVariant MdiSprout MdiSproutOutline MdiSquare MdiSquareCircle
    MdiSquareCircleOutline MdiSquareMedium MdiSquareMediumOutline MdiSquareOpacity MdiSquareOutline MdiSquareRoot
    MdiSquareRootBox MdiSquareRounded MdiSquareRoundedBadge MdiSquareRoundedOutline MdiSquareSmall MdiSquareWave
    MdiSqueegee MdiSsh MdiStadium MdiStadiumOutline MdiStadiumVariant MdiStairs MdiStairsBox MdiStairsDown MdiStairsUp
    MdiStamper MdiStandardDefinition MdiStar MdiStarBox MdiStarBoxOutline MdiStarCircle MdiStarCircleOutline
    MdiStarCrescent MdiStarDavid MdiStarFace MdiStarFourPoints MdiStarFourPointsBox MdiStarFourPointsCircle
    MdiStarFourPointsSmall MdiStarHalf MdiStarHalfFull MdiStarMinus MdiStarMinusOutline MdiStarOutline MdiStarPlus
    MdiStarPlusOutline MdiStarShooting MdiStarShootingOutline MdiStarThreePoints MdiStateMachine MdiSteering
    MdiStepBackward MdiStepBackward2 MdiStepForward MdiStepForward2 MdiStethoscope MdiSticker MdiStickerOutline
    MdiStocking MdiStomach MdiStool MdiStoolOutline MdiStop MdiStopCircle MdiStopCircleOutline MdiStorageTank
    MdiStorageTankOutline MdiStore MdiStoreOutline MdiStorefront MdiStorefrontOutline MdiStove MdiStrategy
    MdiStretchToPage MdiStringLights MdiSubdirectoryArrowLeft MdiSubdirectoryArrowRight MdiSubmarine MdiSubtitles
    MdiSubtitlesOutline MdiSubway MdiSubwayVariant MdiSummit MdiSunAngle MdiSunAngleOutline MdiSunCompass
    MdiSunSnowflake MdiSunSnowflakeVariant MdiSunThermometer MdiSunThermometerOutline MdiSunglasses MdiSurfing
    MdiSwapHorizontal MdiSwapHorizontalBold MdiSwapHorizontalCircle MdiSwapHorizontalHidden MdiSwapHorizontalVariant
    MdiSwapVertical MdiSwapVerticalBold MdiSwapVerticalCircle MdiSwapVerticalVariant MdiSwim MdiSwitch MdiSword
    MdiSwordCross MdiSyllabaryHangul MdiSyllabaryHiragana MdiSyllabaryKatakana MdiSyllabaryKatakanaHalfwidth MdiSymbol
    MdiSynagogue MdiSynagogueOutline MdiSync MdiSyncCircle MdiTab MdiTable MdiTablet MdiTaco MdiTag MdiTagOutline
    MdiTallyMark1 MdiTallyMark2 MdiTallyMark3 MdiTallyMark4 MdiTallyMark5 MdiTangram MdiTank MdiTankerTruck MdiTapeDrive
    MdiTapeMeasure MdiTarget MdiTargetAccount MdiTargetVariant MdiTaxi MdiTea MdiTeaOutline MdiTeddyBear MdiTelescope
    MdiTelevision MdiTelevisionClassic MdiTemperatureCelsius MdiTemperatureFahrenheit MdiTemperatureKelvin
    MdiTempleBuddhist MdiTempleBuddhistOutline MdiTempleHindu MdiTempleHinduOutline MdiTennis MdiTennisBall
    MdiTennisBallOutline MdiTent MdiTerrain MdiTestTube MdiTestTubeEmpty MdiText MdiTexture MdiTextureBox MdiTheater
    MdiThemeLightDark MdiThermometer MdiThermometerHigh MdiThermometerLow MdiThermostat MdiThoughtBubble
    MdiThoughtBubbleOutline MdiThumbDown MdiThumbDownOutline MdiThumbUp MdiThumbUpOutline MdiThumbsUpDown MdiTicket
    MdiTicketAccount MdiTicketConfirmation MdiTicketConfirmationOutline MdiTicketOutline MdiTicketPercent
    MdiTicketPercentOutline MdiTie MdiTilde MdiTimelapse MdiTimeline MdiTimelineOutline MdiTimer MdiTimerOutline
    MdiTimerSand MdiTimerSandComplete MdiTimerSandEmpty MdiTimerSandFull MdiTimetable MdiTire MdiToaster MdiToasterOven
    MdiToilet MdiToolbox MdiToolboxOutline MdiTools MdiTooltip MdiTooltipOutline MdiTooth MdiToothOutline MdiToothbrush
    MdiToothbrushElectric MdiToothbrushPaste MdiTorch MdiTortoise MdiToslink MdiTouchTextOutline MdiTournament
    MdiTowTruck MdiTowerBeach MdiTowerFire MdiTownHall MdiToyBrick MdiToyBrickMinus MdiToyBrickOutline MdiToyBrickPlus
    MdiTrackLight MdiTrackpad MdiTractor MdiTractorVariant MdiTrademark MdiTrafficCone MdiTrafficLight
    MdiTrafficLightOutline MdiTrain MdiTrainBus MdiTrainCar MdiTrainCarAutorack MdiTrainCarBox MdiTrainCarBoxFull
    MdiTrainCarBoxOpen MdiTrainCarCaboose MdiTrainCarCenterbeam MdiTrainCarCenterbeamFull MdiTrainCarContainer
    MdiTrainCarFlatbed MdiTrainCarFlatbedCar MdiTrainCarFlatbedTank MdiTrainCarGondola MdiTrainCarGondolaFull
    MdiTrainCarHopper MdiTrainCarHopperCovered MdiTrainCarHopperFull MdiTrainCarIntermodal MdiTrainCarPassenger
    MdiTrainCarPassengerDoor MdiTrainCarPassengerDoorOpen MdiTrainCarPassengerVariant MdiTrainCarTank MdiTrainVariant
    MdiTram MdiTramSide MdiTranscribe MdiTranscribeClose MdiTransfer MdiTransitConnection MdiTransitConnectionHorizontal
    MdiTransitConnectionVariant MdiTransitDetour MdiTransitSkip MdiTransitTransfer MdiTransition MdiTransitionMasked
    MdiTranslate MdiTransmissionTower MdiTrashCan MdiTrashCanOutline MdiTray MdiTreasureChest MdiTreasureChestOutline
    MdiTree MdiTreeOutline MdiTrendingDown MdiTrendingNeutral MdiTrendingUp MdiTriangle MdiTriangleDown
    MdiTriangleDownOutline MdiTriangleOutline MdiTriangleSmallDown MdiTriangleSmallUp MdiTriangleWave MdiTrophy
    MdiTrophyAward MdiTrophyBroken MdiTrophyOutline MdiTrophyVariant MdiTrophyVariantOutline MdiTruck MdiTruckFast
    MdiTruckFastOutline MdiTruckOutline MdiTrumpet MdiTshirtCrew MdiTshirtCrewOutline MdiTshirtV MdiTshirtVOutline
    MdiTsunami MdiTumbleDryer MdiTune MdiTunnel MdiTunnelOutline MdiTurbine MdiTurkey MdiTurnstile MdiTurnstileOutline
    MdiTurtle MdiTwoFactorAuthentication MdiTypewriter MdiUfo MdiUfoOutline MdiUltraHighDefinition MdiUmbrella
    MdiUmbrellaBeach MdiUmbrellaBeachOutline MdiUmbrellaClosed MdiUmbrellaClosedOutline MdiUmbrellaClosedVariant
    MdiUmbrellaOutline MdiUnderwearOutline MdiUndo MdiUndoVariant MdiUngroup MdiUnicode MdiUnicorn MdiUnicornVariant
    MdiUnicycle MdiUpdate MdiUpload MdiUploadOutline MdiUsb MdiVacuum MdiVacuumOutline MdiValve MdiValveClosed
    MdiValveOpen MdiVanPassenger MdiVanUtility MdiVanish MdiVanishQuarter MdiVanityLight MdiVariable MdiVariableBox
    MdiVhs MdiVibrate MdiVideo MdiVideoOutline MdiViolin MdiVirtualReality MdiVirus MdiVirusOutline MdiVoicemail
    MdiVolcano MdiVolcanoOutline MdiVolleyball MdiVolumeEqual MdiVolumeHigh MdiVolumeLow MdiVolumeMedium MdiVolumeMinus
    MdiVolumeMute MdiVolumePlus MdiVolumeSource MdiVolumeVibrate MdiVote MdiVoteOutline MdiWalk MdiWall MdiWallet
    MdiWalletOutline MdiWallpaper MdiWan MdiWardrobe MdiWardrobeOutline MdiWarehouse MdiWashingMachine MdiWatch MdiWater
    MdiWaterCircle MdiWaterOutline MdiWaterPump MdiWaterWell MdiWaterWellOutline MdiWaterfall MdiWateringCan
    MdiWateringCanOutline MdiWatermark MdiWave MdiWaveArrowDown MdiWaveArrowUp MdiWaveUndercurrent MdiWaveform MdiWaves
    MdiWavesArrowLeft MdiWavesArrowRight MdiWavesArrowUp MdiWeatherCloudy MdiWeatherCloudyArrowRight MdiWeatherDust
    MdiWeatherFog MdiWeatherHail MdiWeatherHazy MdiWeatherHurricane MdiWeatherHurricaneOutline MdiWeatherLightning
    MdiWeatherLightningRainy MdiWeatherMoonset MdiWeatherMoonsetDown MdiWeatherMoonsetUp MdiWeatherNight
    MdiWeatherNightPartlyCloudy MdiWeatherPartlyCloudy MdiWeatherPartlyLightning MdiWeatherPartlyRainy
    MdiWeatherPartlySnowy MdiWeatherPartlySnowyRainy MdiWeatherPouring MdiWeatherRainy MdiWeatherSnowy
    MdiWeatherSnowyHeavy MdiWeatherSnowyRainy MdiWeatherSunny MdiWeatherSunset MdiWeatherSunsetDown MdiWeatherSunsetUp
    MdiWeatherTornado MdiWeatherWindy MdiWeatherWindyVariant MdiWeb MdiWebcam MdiWebhook MdiWebrtc MdiWeight
    MdiWeightGram MdiWeightKilogram MdiWeightLifter MdiWeightPound MdiWheelBarrow MdiWheelchair
    MdiWheelchairAccessibility MdiWhistle MdiWhistleOutline MdiWhiteBalanceIncandescent MdiWhiteBalanceIridescent
    MdiWhiteBalanceSunny MdiWidgets MdiWidgetsOutline MdiWifi MdiWindPower MdiWindPowerOutline MdiWindTurbine
    MdiWindsock MdiWiper MdiWiperWash MdiWizardHat MdiWrap MdiWrapDisabled MdiWrench MdiWrenchOutline MdiYeast
    MdiYinYang MdiYoga MdiYurt MdiZipBox MdiZipBoxOutline MdiZipDisk MdiZodiacAquarius MdiZodiacAries MdiZodiacCancer
    MdiZodiacCapricorn MdiZodiacGemini MdiZodiacLeo MdiZodiacLibra MdiZodiacPisces MdiZodiacSagittarius MdiZodiacScorpio
    MdiZodiacTaurus MdiZodiacVirgo
}
