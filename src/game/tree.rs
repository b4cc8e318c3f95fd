//! The game file as a tree whose values remember where they were written.

use std::sync::Arc;

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diag::{Finding, Location, Result, Source};

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub at: Location,
}

#[derive(Clone, Debug)]
pub enum Value {
    Text(String),
    Int(i64),
    Float(f64),
    Bool(bool),
    List(Vec<Node>),
    Table(IndexMap<String, Node>),
}

impl Node {
    pub fn parse(source: &Arc<Source>) -> Result<Node> {
        if has_too_many_values(&source.text) {
            let finding = Finding::limit("the game file has more than about a million values").at(&source.whole());
            return Err(finding.hint("keep the cards in a spreadsheet, and name it in `data`").into());
        }
        let table = DeTable::parse(&source.text).map_err(|error| {
            let at = error.span().map_or_else(|| source.whole(), |span| source.span(span));
            let hint = match at.excerpt() {
                Some((line, _)) if line.contains('\\') => "write a path with forward slashes, or in 'single quotes'",
                Some((line, _)) if line.contains(['“', '”', '„', '«', '‘', '’']) => {
                    "use straight quotes: \"text\""
                }
                Some((line, _)) if line.contains('\u{a0}') => "the line has a no-break space: type a plain one",
                _ if error.message().contains("duplicate") => "keep one of the two",
                _ => {
                    "a line is `key = value` or `[table]`; text and lengths go in \"quotes\", and a list in [brackets]"
                }
            };
            Finding::invalid(format!("this is not valid TOML: {}", error.message())).at(&at).hint(hint)
        })?;
        let root = Node::convert(Spanned::new(0..0, DeValue::Table(table.into_inner())), source)?;
        Ok(Node { at: source.line(1), ..root })
    }

    /// A value from the command line: TOML if it reads as TOML, else text.
    pub fn parse_loose(text: &str, at: &Location) -> Node {
        let parsed =
            DeValue::parse(text.trim()).ok().and_then(|value| Node::convert(value, &Source::new("", text)).ok());
        let mut node = parsed.unwrap_or_else(|| Node { value: Value::Text(text.into()), at: at.clone() });
        node.relocate(at);
        node
    }

    fn relocate(&mut self, at: &Location) {
        self.at = at.clone();
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.relocate(at)),
            Value::Table(table) => table.values_mut().for_each(|item| item.relocate(at)),
            _ => {}
        }
    }

    fn convert(value: Spanned<DeValue>, source: &Arc<Source>) -> Result<Node> {
        let at = source.span(value.span());
        let too_large = || Finding::invalid("this number is too large").at(&at).hint("put it in quotes if it is text");
        let value = match value.into_inner() {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(int) => {
                Value::Int(i64::from_str_radix(int.as_str(), int.radix()).map_err(|_| too_large())?)
            }
            DeValue::Float(float) => Value::Float(float.as_str().parse().map_err(|_| too_large())?),
            DeValue::Boolean(flag) => Value::Bool(flag),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => {
                Value::List(items.into_iter().map(|item| Node::convert(item, source)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => Value::Table(
                table
                    .into_iter()
                    .map(|(key, item)| Ok((key.into_inner().into_owned(), Node::convert(item, source)?)))
                    .collect::<Result<_>>()?,
            ),
        };
        Ok(Node { value, at })
    }

    pub fn empty_table(at: &Location) -> Node {
        Node { value: Value::Table(IndexMap::new()), at: at.clone() }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Value::Table(table) => table.get(key),
            _ => None,
        }
    }

    /// The keys and values of a table; nothing for any other value.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        let table = if let Value::Table(table) = &self.value { Some(table) } else { None };
        table.into_iter().flatten().map(|(key, node)| (key.as_str(), node))
    }

    /// Lays `over` on this: tables merge, and any other value replaces.
    pub fn merge(&mut self, over: &Node) {
        let (Value::Table(table), Value::Table(changes)) = (&mut self.value, &over.value) else {
            return *self = over.clone();
        };
        for (key, change) in changes {
            table.entry(key.clone()).and_modify(|node| node.merge(change)).or_insert_with(|| change.clone());
        }
    }

    /// Replaces the value at a dotted path. A number picks an item of a list, from 0.
    pub fn set(&mut self, path: &str, value: Node) -> Result<()> {
        const DEEPEST: usize = 32;
        let refuse = |message: String, hint: &str| Finding::invalid(message).at(&value.at).hint(hint);
        if path.split('.').count() > DEEPEST {
            return Err(refuse(format!("a path has at most {DEEPEST} parts"), "write one like `print.paper`").into());
        }
        let mut node = self;
        for key in path_keys(path) {
            if !matches!(node.value, Value::Table(_) | Value::List(_)) {
                *node = Node::empty_table(&value.at);
            }
            node = match &mut node.value {
                Value::Table(table) => table.entry(key.into()).or_insert_with(|| Node::empty_table(&value.at)),
                Value::List(items) => {
                    key.parse().ok().and_then(|index: usize| items.get_mut(index)).ok_or_else(|| {
                        refuse(
                            format!("the list in `{path}` has no item `{key}`"),
                            "items count from 0; or set the whole list",
                        )
                    })?
                }
                _ => unreachable!("it was just made a table"),
            };
        }
        *node = value;
        Ok(())
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Text(text) => text.as_str().into(),
            Value::Int(int) => (*int).into(),
            Value::Float(float) => (*float).into(),
            Value::Bool(flag) => (*flag).into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Table(_) => self.entries().map(|(key, node)| (key, node.to_json())).collect(),
        }
    }
}

/// Parsing takes some hundreds of bytes for each value, so they are counted first, by the marks between them.
fn has_too_many_values(text: &str) -> bool {
    use toml_parser::lexer::TokenKind::{Comma, Dot, Equals, LeftSquareBracket};
    const MOST_MARKS: usize = 1_200_000;
    let tokens = toml_parser::Source::new(text).lex();
    tokens.filter(|token| matches!(token.kind(), Comma | Dot | Equals | LeftSquareBracket)).nth(MOST_MARKS).is_some()
}

/// The keys of a dotted path such as `deck.parts.count`.
pub fn path_keys(path: &str) -> impl Iterator<Item = &str> {
    path.split('.').map(|key| key.trim().trim_matches('"'))
}
