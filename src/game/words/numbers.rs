//! Whole numbers in digits, or in English, Russian or Bulgarian words.

use std::ops::Range;

use super::sentences::sentences;
use super::tokens::{Token, TokenKind, tokenize};

/// More digits than this are no number that a game plays with.
const MAX_DIGITS: usize = 9;

/// A number in the rules of a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberInText {
    pub value: i64,
    /// Its bytes in the cell.
    pub range: Range<usize>,
}

/// The numbers in the rules of a cell, in order. Italics and brackets are passed over.
pub fn numbers_in(cell: &str) -> Vec<NumberInText> {
    let mut numbers = Vec::new();
    for fragment in sentences(cell)
        .into_iter()
        .flat_map(|sentence| sentence.fragments)
    {
        let tokens = tokenize(&cell[fragment.clone()]);
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            let mut length = 1;
            if let Some((value, longest)) = leading_numbers(rest).next() {
                length = longest;
                let end = rest[length - 1].range.end;
                numbers.push(NumberInText {
                    value,
                    range: fragment.start + first.range.start..fragment.start + end,
                });
            }
            rest = &rest[length..];
        }
    }
    numbers
}

/// Each number that `tokens` may start with, and how many tokens it takes, the longest first:
/// "twenty one" gives 21 and then 20.
pub fn leading_numbers(tokens: &[Token]) -> impl Iterator<Item = (i64, usize)> + use<> {
    let readings = match tokens {
        [sign, digits, ..] if sign.kind == TokenKind::Minus => {
            [None, from_digits(digits).map(|value| (-value, 2))]
        }
        [digits, ..] if digits.kind == TokenKind::Digits => {
            [None, from_digits(digits).map(|value| (value, 1))]
        }
        [word, rest @ ..] => match from_word(&word.folded) {
            Some(value) => [compound(value, rest), Some((value, 1))],
            None => [None, None],
        },
        [] => [None, None],
    };
    readings.into_iter().flatten()
}

fn from_digits(digits: &Token) -> Option<i64> {
    if digits.folded.len() > MAX_DIGITS {
        return None;
    }
    digits.folded.parse().ok()
}

/// "twenty-one", "двадцать один", "двадесет и едно" or "a hundred", after the first word.
fn compound(first: i64, rest: &[Token]) -> Option<(i64, usize)> {
    let next = rest.first()?;
    if first == 1 && next.folded == "hundred" {
        return Some((100, 2));
    }
    if !(20..=90).contains(&first) {
        return None;
    }
    let joiners = usize::from(matches!(&*next.folded, "-" | "и"));
    let units = match &*rest.get(joiners)?.folded {
        "a" | "an" => return None,
        word => from_word(word)?,
    };
    (1..=9)
        .contains(&units)
        .then_some((first + units, joiners + 2))
}

/// A line has the English word, the Russian in the cases that rules use, and the Bulgarian.
#[rustfmt::skip]
fn from_word(word: &str) -> Option<i64> {
    Some(match word {
        "zero" | "ноль" | "нула" => 0,
        "one" | "a" | "an" | "один" | "одна" | "одно" | "одну" | "одного" | "одной"
        | "един" | "една" | "едно" => 1,
        "two" | "два" | "две" | "двух" | "двама" => 2,
        "three" | "три" | "трех" | "трима" => 3,
        "four" | "четыре" | "четырех" | "четири" | "четирима" => 4,
        "five" | "пять" | "пяти" | "пет" => 5,
        "six" | "шесть" | "шести" | "шест" => 6,
        "seven" | "семь" | "семи" | "седем" => 7,
        "eight" | "восемь" | "восьми" | "осем" => 8,
        "nine" | "девять" | "девяти" | "девет" => 9,
        "ten" | "десять" | "десяти" | "десет" => 10,
        "eleven" | "одиннадцать" | "единадесет" | "единайсет" => 11,
        "twelve" | "двенадцать" | "дванадесет" | "дванайсет" => 12,
        "thirteen" | "тринадцать" | "тринадесет" | "тринайсет" => 13,
        "fourteen" | "четырнадцать" | "четиринадесет" | "четиринайсет" => 14,
        "fifteen" | "пятнадцать" | "петнадесет" | "петнайсет" => 15,
        "sixteen" | "шестнадцать" | "шестнадесет" | "шестнайсет" => 16,
        "seventeen" | "семнадцать" | "седемнадесет" | "седемнайсет" => 17,
        "eighteen" | "восемнадцать" | "осемнадесет" | "осемнайсет" => 18,
        "nineteen" | "девятнадцать" | "деветнадесет" | "деветнайсет" => 19,
        "twenty" | "двадцать" | "двадесет" | "двайсет" => 20,
        "thirty" | "тридцать" | "тридесет" | "трийсет" => 30,
        "forty" | "сорок" | "четиридесет" => 40,
        "fifty" | "пятьдесят" | "петдесет" => 50,
        "sixty" | "шестьдесят" | "шестдесет" => 60,
        "seventy" | "семьдесят" | "седемдесет" => 70,
        "eighty" | "восемьдесят" | "осемдесет" => 80,
        "ninety" | "девяносто" | "деветдесет" => 90,
        "сто" => 100,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::numbers_in;

    #[test]
    fn numbers_are_found_in_digits_and_in_words() {
        let cell = "Draw **Three**, lose −1 (or 7). *Aged 9.* Twenty-one! Двадесет и две, трёх";
        let found = numbers_in(cell).into_iter();
        let found: Vec<_> = found
            .map(|number| (number.value, &cell[number.range]))
            .collect();
        let expected = [
            (3, "Three"),
            (-1, "−1"),
            (21, "Twenty-one"),
            (22, "Двадесет и две"),
            (3, "трёх"),
        ];
        assert_eq!(found, expected);
    }
}
