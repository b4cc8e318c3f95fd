//! What a script's text assigns to and loops over, found by recursive descent through Luau's
//! grammar.
//!
//! Luau's C interface gives no syntax tree, and its bytecode has no columns, which rewriting a loop
//! needs. This parser only reads text that the compiler has accepted. So it reports no errors,
//! builds no tree, needs no operator precedence, and recurses no deeper than the compiler allows.

use std::collections::HashSet;
use std::ops::Range;

use super::lexer::{Token, TokenKind, tokens};

#[derive(Default)]
pub struct Outline {
    /// The bytes between `in` and `do` of each generic `for` loop.
    pub loop_headers: Vec<Range<usize>>,
    /// The names of the variables that are given a value after their declaration.
    pub assigned_variables: HashSet<String>,
    /// Each write to `object.name` or `object["name"]`, in the order of the text.
    pub field_writes: Vec<FieldWrite>,
    /// For each `object[key] = …` whose key is computed, the last token of `object`.
    pub indexed_objects: HashSet<String>,
    /// Each `name` of `name = { … }`, be it a variable or a field.
    pub table_names: HashSet<String>,
    /// Each `name` of `object.name` and `object:name`.
    pub member_names: HashSet<String>,
    /// Each `name` of `object:name`.
    pub method_names: HashSet<String>,
    /// The contents of the quoted strings.
    pub strings: HashSet<String>,
}

pub struct FieldWrite {
    pub name: String,
    /// The byte offset of the name.
    pub at: usize,
    pub kind: WriteKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WriteKind {
    /// `object.name = …`
    Plain,
    /// `object.name += …` and the like, which need the field to have a value already.
    Compound,
    /// `function root.name()`, with any more fields after `root`.
    Function { root: String },
}

impl Outline {
    /// `source` must be a program that Luau compiles.
    pub fn of(source: &str) -> Outline {
        let mut parser = Parser {
            tokens: tokens(source).collect(),
            next: 0,
            outline: Outline::default(),
        };
        parser.block();
        parser.expect(END_OF_TEXT.text);

        let mut outline = parser.outline;
        outline.field_writes.sort_by_key(|write| write.at);
        let strings = parser.tokens.iter().filter_map(|token| token.unquoted());
        outline.strings = strings.map(String::from).collect();
        for window in parser.tokens.windows(3) {
            if window[1].text == "=" && window[2].text == "{" {
                outline.table_names.insert(window[0].text.into());
            }
        }
        outline
    }
}

const END_OF_TEXT: Token = Token {
    kind: TokenKind::Symbol,
    at: 0,
    text: "",
};
const BLOCK_ENDS: &[&str] = &["end", "else", "elseif", "until", END_OF_TEXT.text];
const UNARY_OPERATORS: &[&str] = &["not", "-", "#"];
const BINARY_OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "//", "%", "^", "..", "==", "~=", "<", "<=", ">", ">=", "and", "or",
];
const COMPOUND_OPERATORS: &[&str] = &["+=", "-=", "*=", "/=", "//=", "%=", "^=", "..="];
const KEYWORD_LITERALS: &[&str] = &["nil", "true", "false"];

/// What a primary expression would be as the left side of an assignment.
enum Target<'a> {
    Variable(&'a str),
    Field {
        name: &'a str,
        at: usize,
    },
    Computed {
        object: &'a str,
    },
    /// A call, or an expression in parentheses.
    Value,
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    outline: Outline,
}

impl<'a> Parser<'a> {
    fn token(&self, index: usize) -> Token<'a> {
        self.tokens.get(index).copied().unwrap_or(END_OF_TEXT)
    }

    fn peek(&self) -> Token<'a> {
        self.token(self.next)
    }

    fn is_at(&self, texts: &[&str]) -> bool {
        texts.contains(&self.peek().text)
    }

    fn advance(&mut self) -> Token<'a> {
        self.next += 1;
        self.token(self.next - 1)
    }

    /// Consumes the next token if it is one of these.
    fn accept(&mut self, texts: &[&str]) -> bool {
        let is_there = self.is_at(texts);
        self.next += usize::from(is_there);
        is_there
    }

    /// A mismatch means that Luau has syntax which this parser lacks. Tests and the fuzzer fail
    /// then, but a release goes on, so as not to refuse a valid script.
    fn expect(&mut self, text: &str) -> Token<'a> {
        let token = self.advance();
        debug_assert_eq!(token.text, text, "at byte {}", token.at);
        token
    }

    fn name(&mut self) -> Token<'a> {
        let token = self.advance();
        debug_assert_eq!(token.kind, TokenKind::Word, "{token:?}");
        token
    }

    fn block(&mut self) {
        while !self.is_at(BLOCK_ENDS) {
            self.statement();
            self.accept(&[";"]);
        }
    }

    fn block_and_end(&mut self) {
        self.block();
        self.expect("end");
    }

    fn statement(&mut self) {
        self.skip_attributes();
        match self.advance().text {
            "break" => {}
            "do" => self.block_and_end(),
            "while" => {
                self.expression();
                self.expect("do");
                self.block_and_end();
            }
            "repeat" => {
                self.block();
                self.expect("until");
                self.expression();
            }
            "if" => {
                self.branches(Self::block);
                self.expect("end");
            }
            "for" => self.for_loop(),
            "function" => self.function_statement(),
            "local" => self.declaration(),
            "return" if self.is_at(BLOCK_ENDS) || self.is_at(&[";"]) => {}
            "return" => self.expression_list(),
            _ => {
                self.next -= 1;
                self.expression_statement();
            }
        }
    }

    /// What follows the `if` of a statement or an expression.
    fn branches(&mut self, body: fn(&mut Self)) {
        loop {
            self.expression();
            self.expect("then");
            body(self);
            if !self.accept(&["elseif"]) {
                break;
            }
        }
        if self.accept(&["else"]) {
            body(self);
        }
    }

    fn for_loop(&mut self) {
        self.bindings();
        let separator = self.advance();
        self.expression_list();
        let end = self.expect("do");
        if separator.text == "in" && end.text == "do" {
            self.outline.loop_headers.push(separator.span().end..end.at);
        }
        self.block_and_end();
    }

    fn function_statement(&mut self) {
        let root = self.name().text;
        let mut target = Target::Variable(root);
        while self.accept(&[".", ":"]) {
            target = self.member();
        }
        self.record_write(target, WriteKind::Function { root: root.into() });
        self.function_body();
    }

    /// What follows `local` or `const`.
    fn declaration(&mut self) {
        if self.accept(&["function"]) {
            self.name();
            self.function_body();
            return;
        }
        self.bindings();
        if self.accept(&["="]) {
            self.expression_list();
        }
    }

    /// Names with optional types, as in `a, b: number`.
    fn bindings(&mut self) {
        loop {
            self.name();
            if self.accept(&[":"]) {
                self.skip_type();
            }
            if !self.accept(&[","]) {
                break;
            }
        }
    }

    /// A call, an assignment, or a statement whose keyword is also a valid name.
    fn expression_statement(&mut self) {
        let first = self.primary_expression();
        if self.accept(COMPOUND_OPERATORS) {
            self.record_write(first, WriteKind::Compound);
            self.expression();
            return;
        }
        match first {
            Target::Value => {}
            _ if self.is_at(&[",", "="]) => self.assignment(first),
            Target::Variable("type") => self.type_declaration(),
            Target::Variable("const") => self.declaration(),
            // `continue`, or the `export` before a `type`.
            _ => {}
        }
    }

    fn assignment(&mut self, first: Target) {
        self.record_write(first, WriteKind::Plain);
        while self.accept(&[","]) {
            let target = self.primary_expression();
            self.record_write(target, WriteKind::Plain);
        }
        self.expect("=");
        self.expression_list();
    }

    fn record_write(&mut self, target: Target, kind: WriteKind) {
        let outline = &mut self.outline;
        match target {
            Target::Variable(name) => {
                outline.assigned_variables.insert(name.into());
            }
            Target::Field { name, at } => {
                outline.field_writes.push(FieldWrite {
                    name: name.into(),
                    at,
                    kind,
                });
            }
            Target::Computed { object } if kind == WriteKind::Plain => {
                outline.indexed_objects.insert(object.into());
            }
            Target::Computed { .. } | Target::Value => {}
        }
    }

    fn function_body(&mut self) {
        self.skip_type_arguments();
        // Parameters hold only names and types.
        self.skip_brackets();
        if self.accept(&[":"]) {
            self.skip_type();
        }
        self.block_and_end();
    }

    fn expression_list(&mut self) {
        self.expression();
        while self.accept(&[","]) {
            self.expression();
        }
    }

    fn expression(&mut self) {
        loop {
            while self.accept(UNARY_OPERATORS) {}
            self.operand();
            if self.accept(&["::"]) {
                self.skip_type();
            }
            if !self.accept(BINARY_OPERATORS) {
                break;
            }
        }
    }

    fn operand(&mut self) {
        self.skip_attributes();
        let token = self.peek();
        if self.accept(&["function"]) {
            self.function_body();
        } else if self.accept(&["if"]) {
            self.branches(Self::expression);
        } else if token.text == "{" {
            self.table_constructor();
        } else if token.kind == TokenKind::Interpolated {
            while self.advance().text.ends_with('{') {
                self.expression();
            }
        } else if matches!(token.kind, TokenKind::Number | TokenKind::String)
            || token.text == "..."
            || self.is_at(KEYWORD_LITERALS)
        {
            self.advance();
        } else {
            self.primary_expression();
        }
    }

    /// A name or an expression in parentheses, followed by any fields, indices and calls.
    fn primary_expression(&mut self) -> Target<'a> {
        let mut target = if self.accept(&["("]) {
            self.expression();
            self.expect(")");
            Target::Value
        } else {
            Target::Variable(self.name().text)
        };
        loop {
            target = if self.accept(&["."]) {
                self.member()
            } else if self.accept(&[":"]) {
                let name = self.peek().text;
                self.outline.method_names.insert(name.into());
                self.member()
            } else if self.is_at(&["["]) {
                self.index()
            } else if self.accept_arguments() {
                Target::Value
            } else {
                return target;
            };
        }
    }

    fn member(&mut self) -> Target<'a> {
        let name = self.name();
        self.outline.member_names.insert(name.text.into());
        Target::Field {
            name: name.text,
            at: name.at,
        }
    }

    fn index(&mut self) -> Target<'a> {
        let object = self.token(self.next - 1).text;
        self.expect("[");
        let start = self.next;
        self.expression();
        let is_one_token = self.next == start + 1;
        self.expect("]");
        let key = self.token(start);
        match key.unquoted() {
            Some(name) if is_one_token => Target::Field { name, at: key.at },
            _ => Target::Computed { object },
        }
    }

    /// Consumes `(…)`, `{…}`, a string or `<<…>>`, if one comes next.
    fn accept_arguments(&mut self) -> bool {
        if self.accept(&["("]) {
            if !self.is_at(&[")"]) {
                self.expression_list();
            }
            self.expect(")");
        } else if self.is_at(&["{"]) {
            self.table_constructor();
        } else if self.peek().kind == TokenKind::String {
            self.advance();
        } else if self.is_at(&["<"]) && self.token(self.next + 1).text == "<" {
            self.skip_type_arguments();
        } else {
            return false;
        }
        true
    }

    fn table_constructor(&mut self) {
        self.expect("{");
        while !self.is_at(&["}"]) {
            if self.accept(&["["]) {
                self.expression();
                self.expect("]");
                self.expect("=");
            } else if self.token(self.next + 1).text == "=" {
                self.name();
                self.expect("=");
            }
            self.expression();
            if !self.accept(&[",", ";"]) {
                break;
            }
        }
        self.expect("}");
    }

    /// What follows `type`. None of it runs, not even a type function or the inside of a `typeof`.
    fn type_declaration(&mut self) {
        if self.accept(&["function"]) {
            let outline = std::mem::take(&mut self.outline);
            self.name();
            self.function_body();
            self.outline = outline;
            return;
        }
        self.name();
        self.skip_type_arguments();
        self.expect("=");
        self.skip_type();
    }

    /// Skips a type or a type pack: simple types, joined by `|`, `&` and `->`.
    fn skip_type(&mut self) {
        loop {
            self.accept(&["|", "&", "..."]);
            self.skip_simple_type();
            while self.accept(&["?"]) {}
            if !self.accept(&["|", "&", "->"]) {
                break;
            }
        }
    }

    fn skip_simple_type(&mut self) {
        // A generic function's type starts with its type parameters.
        self.skip_type_arguments();
        if self.is_at(&["(", "{"]) {
            self.skip_brackets();
        } else if self.peek().kind != TokenKind::Word || self.is_at(KEYWORD_LITERALS) {
            self.advance();
        } else if self.name().text == "typeof" && self.is_at(&["("]) {
            self.skip_brackets();
        } else {
            if self.accept(&["."]) {
                self.name();
            }
            self.skip_type_arguments();
            self.accept(&["..."]);
        }
    }

    /// Skips `<…>`, if it comes next.
    fn skip_type_arguments(&mut self) {
        let mut depth = 0;
        while self.is_at(&["<"]) || depth > 0 && self.next < self.tokens.len() {
            if self.is_at(&["(", "{"]) {
                // A `typeof` may hold comparisons.
                self.skip_brackets();
                continue;
            }
            match self.advance().text {
                "<" => depth += 1,
                ">" if depth == 1 => return,
                ">" => depth -= 1,
                _ => {}
            }
        }
    }

    /// Skips from an opening bracket of any kind past the one that closes it.
    fn skip_brackets(&mut self) {
        let mut depth = 0;
        loop {
            match self.advance().text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            if depth <= 0 || self.next >= self.tokens.len() {
                return;
            }
        }
    }

    /// Skips each `@native` or `@[deprecated]` before a function.
    fn skip_attributes(&mut self) {
        while self.accept(&["@"]) {
            if self.is_at(&["["]) {
                self.skip_brackets();
            } else {
                self.name();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::sandbox::Bytecode;

    #[track_caller]
    fn outline(source: &str) -> Outline {
        assert_eq!(Bytecode::compile(source, true).err(), None, "{source}");
        Outline::of(source)
    }

    fn sorted(names: &HashSet<String>) -> String {
        let mut names: Vec<&str> = names.iter().map(String::as_str).collect();
        names.sort_unstable();
        names.join(" ")
    }

    #[test]
    fn every_way_to_assign_is_seen_and_nothing_else() {
        let source = "local fixed, other = 1 local function kept() end
            a = 1 b, t[f(x)], c = 2 d += 1 e ..= 's' g //= 2
            function h() end function t:method() end t.field = { x, key = 1 }
            if fixed == 1 or fixed <= 2 then i --[[ ]] = fixed .. kept end";
        assert_eq!(
            sorted(&outline(source).assigned_variables),
            "a b c d e g h i"
        );
    }

    #[test]
    fn a_field_is_written_only_on_the_left_of_an_assignment() {
        let source = "x.a, f(y).b, z['c'] = { x.no, x[k], key = 1 } x.d += 1
            function x.y:e() end own[k], x['f' .. k] = 1, 2 counts[k] += 1";
        let outline = outline(source);
        let writes = outline
            .field_writes
            .iter()
            .map(|write| (&*write.name, write.kind.clone()));
        let expected = [
            ("a", WriteKind::Plain),
            ("b", WriteKind::Plain),
            ("c", WriteKind::Plain),
            ("d", WriteKind::Compound),
            ("e", WriteKind::Function { root: "x".into() }),
        ];
        assert_eq!(writes.collect::<Vec<_>>(), expected);
        assert_eq!(sorted(&outline.indexed_objects), "own x");
    }

    #[test]
    fn the_parser_keeps_its_place_through_all_of_the_syntax() {
        for statement in [
            "local a: { [string]: (number, ...any) -> () }?, b: m.T<number, (a) -> b> = {}",
            "local a: | 'x' | 'y' | nil local b: typeof(1 < 2) & T local c: <T>(T) -> ...T",
            "local a = b :: nil < c or d :: T<typeof(1 > 2)> == e",
            "type T<A, B... = ...number> = (A) -> B... export type U = { x: T<T<A>> }",
            "type function f(t) inner = 1 return t end export type function g() end",
            "type(x) type 'x' continue() export.x() const { 1 }",
            "const a = 1 const function b() end",
            "@native function t.f<T...>(a: T, ...: T...): (number, T...) return end",
            "@[deprecated { use = 'g' }] local function f(): () -> () return; end",
            "local f = @native function(...): ...number return ... end",
            "f<<number, T<string>>>(1) t:m<<number>>() local g = f<<T>>",
            "f(`a{1}b{ { `{x}` } }c`, `d`, [==[ ]] ]==], 1e-3, .5, 0xff, 1_0)",
            "f(if a then b elseif c then d else -#e ^ 2, not nil); (f)()",
            "if a then elseif b then else end repeat local a until a",
            "while a do if a then continue end break end for i: number = 1, 2, 3 do end",
            "local t = { 1; a = 2, [3] = 4, b == 5, function() end, }",
        ] {
            let outline = outline(&format!("{statement} last = 1 for _ in t do end\0 ((("));
            assert_eq!(sorted(&outline.assigned_variables), "last", "{statement}");
            assert_eq!(outline.loop_headers.len(), 1, "{statement}");
        }
    }
}
