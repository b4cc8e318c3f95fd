#[derive(Debug)] pub struct Font;
