//! Tests that drive the program as users do. They are one binary, so that they link once.

mod spreadsheets;
mod support;
mod workbook;
