//! Graphviz's grammar: node lists, subgraphs as ends of edges, and scoped default attributes.

use std::borrow::Cow;

use indexmap::IndexSet;
use model::{MAX_STATES, MAX_TRANSITIONS, Progress, Report};
use protocol::{DOT_FILE_COMMENT, Diagnostic, MAX_FILE_BYTES, grouped};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::{Attribute, Direction, Edge, EdgeStyle, Graph, Node};
use super::lexer::{Id, Token, read_token};
use crate::source::{Line, error_in, shortened, too_many_transitions};

const MAX_DEPTH: usize = 200;

type Parsed<T> = Result<T, Diagnostic>;
type NodeSet = IndexSet<u32, FxBuildHasher>;

/// The default attributes within one pair of braces.
#[derive(Clone, Copy, Default)]
struct Scope {
    node: Node,
    edge: EdgeStyle,
    depth: usize,
}

pub(super) struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    next: Token<'a>,
    /// The white space and comments before `next`.
    trivia: &'a str,
    graph: Graph<'a>,
    subgraphs: FxHashMap<Cow<'a, str>, NodeSet>,
    /// Every mention of a node inside the open subgraphs.
    mentions: Vec<u32>,
    edge_count: usize,
    node_count: usize,
    /// The size of all ids and labels, once defaults and subgraphs are expanded.
    expanded_bytes: usize,
    report: Report<'a>,
}

/// Returns the file's graphs, or its first syntax error.
pub(super) fn parse_graphs<'a>(text: &'a str, report: Report<'a>) -> Parsed<Vec<Graph<'a>>> {
    let mut parser = Parser {
        text,
        rest: text,
        next: Token::End,
        trivia: "",
        graph: Graph::default(),
        subgraphs: FxHashMap::default(),
        mentions: Vec::new(),
        edge_count: 0,
        node_count: 0,
        expanded_bytes: 0,
        report,
    };
    parser.advance();
    let mut graphs = vec![parser.parse_graph()?];
    while parser.next != Token::End {
        graphs.push(parser.parse_graph()?);
    }
    Ok(graphs)
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Token<'a> {
        let (trivia, next) = read_token(&mut self.rest);
        self.trivia = trivia;
        std::mem::replace(&mut self.next, next)
    }

    /// The next token as a slice of the file.
    fn peek_raw(&self) -> &'a str {
        match self.next {
            Token::Sign(raw) | Token::Id(Id { raw, .. }) => raw,
            Token::End => &self.text[self.text.trim_end().len()..][..0],
        }
    }

    fn get_offset(&self, raw: &str) -> u32 {
        Line::offset(self.text, raw) as u32
    }

    /// Consumes a sign or a keyword, if it is next.
    fn accept(&mut self, expected: &str) -> bool {
        let is_next = self.peek_raw().eq_ignore_ascii_case(expected);
        if is_next {
            self.advance();
        }
        is_next
    }

    fn build_error(&self, expected: &str) -> Diagnostic {
        let raw = self.peek_raw();
        let message = match raw {
            "" => format!("The file ends where {expected} should be. Was it cut short?"),
            "\"" | "<" => format!("This {raw} is never closed. Was the file cut short?"),
            "--" => "A transition has a direction: write ->.".to_owned(),
            _ => format!("Expected {expected}, not “{}”.", shortened(raw)),
        };
        error_in(self.text, raw, message)
    }

    fn parse_id(&mut self, expected: &str) -> Parsed<Id<'a>> {
        let Token::Id(mut id) = self.next.clone() else { return Err(self.build_error(expected)) };
        self.advance();
        while self.accept("+") {
            let Token::Id(more) = &self.next else {
                return Err(self.build_error("a quoted string"));
            };
            id.text.to_mut().push_str(&more.text);
            self.advance();
        }
        Ok(id)
    }

    fn parse_optional_name(&mut self) -> Parsed<Option<Id<'a>>> {
        matches!(self.next, Token::Id(_)).then(|| self.parse_id("a name")).transpose()
    }

    fn parse_graph(&mut self) -> Parsed<Graph<'a>> {
        let comments = self.trivia.lines();
        self.graph.file_name = comments.rev().find_map(|line| line.strip_prefix(DOT_FILE_COMMENT));
        self.graph.is_strict = self.accept("strict");
        self.graph.offset = self.get_offset(self.peek_raw());
        if !self.accept("digraph") {
            return Err(self.build_error("“digraph”"));
        }
        self.graph.name = self.parse_optional_name()?;
        self.parse_block(Scope::default())?;
        self.accept(";");
        self.subgraphs.clear();
        Ok(std::mem::take(&mut self.graph))
    }

    fn parse_block(&mut self, mut scope: Scope) -> Parsed<()> {
        if scope.depth > MAX_DEPTH {
            let message = format!("Subgraphs are nested over the limit of {MAX_DEPTH} deep.");
            return Err(error_in(self.text, self.peek_raw(), message));
        }
        if !self.accept("{") {
            return Err(self.build_error("“{”"));
        }
        while !self.accept("}") {
            self.parse_statement(&mut scope)?;
            if scope.depth == 0 {
                self.mentions.clear();
            }
        }
        Ok(())
    }

    fn parse_statement(&mut self, scope: &mut Scope) -> Parsed<()> {
        if self.accept("node") {
            let attributes = self.parse_attributes()?;
            scope.node = self.graph.apply_to_node(scope.node, &attributes);
        } else if self.accept("edge") {
            let attributes = self.parse_attributes()?;
            scope.edge = self.graph.apply_to_edge(scope.edge, &attributes);
        } else if self.accept("graph") {
            let attributes = self.parse_attributes()?;
            self.graph
                .attributes
                .extend(attributes.into_iter().map(|(id, value)| (id.text, value)));
        } else if !self.accept(";") && !self.accept(",") {
            self.parse_nodes_or_edges(scope)?;
        }
        Ok(())
    }

    fn parse_nodes_or_edges(&mut self, scope: &Scope) -> Parsed<()> {
        let start = self.peek_raw();
        let is_subgraph = self.is_at_subgraph();
        let mut ends = Vec::new();
        if is_subgraph {
            ends.push(self.parse_subgraph(scope)?);
        } else {
            let id = self.parse_id("a node or “}”")?;
            if self.accept("=") {
                let value = self.parse_id("a value")?;
                self.graph.attributes.insert(id.text, value);
                return Ok(());
            }
            ends.push(self.parse_node_list(id, scope)?);
        }
        while self.accept("->") {
            ends.push(self.parse_edge_end(scope)?);
        }
        let attributes = self.parse_attributes()?;
        if ends.len() > 1 {
            let style = self.graph.apply_to_edge(scope.edge, &attributes);
            return ends.array_windows().try_for_each(|ends| self.add_edges(ends, &style, start));
        }
        for &index in ends[0].iter().filter(|_| !is_subgraph) {
            let node = self.graph.apply_to_node(self.graph.nodes[index as usize], &attributes);
            self.graph.nodes[index as usize] = node;
            self.add_expanded_bytes(self.measure_labels(&node), start)?;
        }
        Ok(())
    }

    fn is_at_subgraph(&self) -> bool {
        self.peek_raw() == "{" || self.peek_raw().eq_ignore_ascii_case("subgraph")
    }

    fn parse_edge_end(&mut self, scope: &Scope) -> Parsed<Vec<u32>> {
        if self.is_at_subgraph() {
            return self.parse_subgraph(scope);
        }
        let first = self.parse_id("a node or a subgraph")?;
        self.parse_node_list(first, scope)
    }

    /// Returns its nodes, with those of earlier subgraphs of the same name.
    fn parse_subgraph(&mut self, outer: &Scope) -> Parsed<Vec<u32>> {
        let start = self.peek_raw();
        let name = if self.accept("subgraph") { self.parse_optional_name()? } else { None };
        let first_mention = self.mentions.len();
        self.parse_block(Scope { depth: outer.depth + 1, ..*outer })?;
        let mut anonymous = NodeSet::default();
        let nodes = match name {
            Some(name) => self.subgraphs.entry(name.text).or_default(),
            None => &mut anonymous,
        };
        nodes.extend(&self.mentions[first_mention..]);
        let nodes: Vec<_> = nodes.iter().copied().collect();
        self.add_expanded_bytes(nodes.len(), start)?;
        Ok(nodes)
    }

    fn parse_node_list(&mut self, first: Id<'a>, scope: &Scope) -> Parsed<Vec<u32>> {
        let mut nodes = vec![self.add_node(first, scope)?];
        loop {
            while self.accept(":") {
                self.parse_id("a port")?;
            }
            if !self.accept(",") || !matches!(self.next, Token::Id(_)) {
                return Ok(nodes);
            }
            let id = self.parse_id("a node")?;
            nodes.push(self.add_node(id, scope)?);
        }
    }

    fn parse_attributes(&mut self) -> Parsed<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        while self.accept("[") {
            while !self.accept("]") {
                let name = self.parse_id("an attribute or “]”")?;
                if self.accept("=") {
                    attributes.push((name, self.parse_id("a value")?));
                }
                let _ = self.accept(",") || self.accept(";");
            }
        }
        Ok(attributes)
    }

    /// As in Graphviz, a node takes the defaults that hold where it is first mentioned.
    fn add_node(&mut self, id: Id<'a>, scope: &Scope) -> Parsed<u32> {
        let offset = self.get_offset(id.raw);
        let entry = self.graph.nodes.entry(id.text);
        let index = entry.index() as u32;
        if let indexmap::map::Entry::Vacant(entry) = entry {
            entry.insert(Node { offset, ..scope.node });
            self.node_count += 1;
            self.add_expanded_bytes(self.measure_labels(&scope.node), id.raw)?;
        }
        if self.node_count > MAX_STATES {
            let message = format!("This is over the limit of {} states.", grouped(MAX_STATES));
            return Err(error_in(self.text, id.raw, message));
        }
        self.mentions.push(index);
        Ok(index)
    }

    fn add_edges(&mut self, ends: &[Vec<u32>; 2], style: &EdgeStyle, start: &str) -> Parsed<()> {
        let [tails, heads] = ends;
        let previous_count = self.edge_count;
        self.edge_count = self.edge_count.saturating_add(tails.len().saturating_mul(heads.len()));
        if self.edge_count > MAX_TRANSITIONS {
            return Err(error_in(self.text, start, too_many_transitions()));
        }
        let offset = self.get_offset(start);
        if previous_count >> 16 != self.edge_count >> 16 {
            (self.report)(Progress::Reading { bytes: offset as usize, total: self.text.len() });
        }
        let label = style.list_labels(&self.graph).next().or(style.labels[0]);
        if style.list_labels(&self.graph).nth(1).is_some() {
            self.graph.first_extra_label.get_or_insert(offset);
        }
        if style.direction != Direction::Forward {
            self.graph.first_reversed_edge.get_or_insert(offset);
        }
        let label_bytes = label.map_or(0, |label| self.graph.get_label(label).text.len());
        let is_invisible = style.is_invisible;
        for (&tail, &head) in tails.iter().flat_map(|tail| heads.iter().map(move |h| (tail, h))) {
            let edge = Edge { source: tail, target: head, label, offset, is_invisible };
            if style.direction != Direction::Back {
                self.graph.edges.push(edge);
            }
            if style.direction != Direction::Forward {
                self.graph.edges.push(Edge { source: head, target: tail, ..edge });
            }
            let id_bytes = self.measure_id(tail) + self.measure_id(head);
            self.add_expanded_bytes(label_bytes + id_bytes, start)?;
        }
        Ok(())
    }

    fn measure_id(&self, node: u32) -> usize {
        self.graph.nodes.get_index(node as usize).map_or(0, |(id, _)| id.len())
    }

    fn measure_labels(&self, node: &Node) -> usize {
        let labels = [node.label, node.external_label].into_iter().flatten();
        labels.map(|label| self.graph.get_label(label).text.len()).sum()
    }

    /// A short file can apply one long default label to millions of edges.
    fn add_expanded_bytes(&mut self, bytes: usize, location: &str) -> Parsed<()> {
        self.expanded_bytes += bytes;
        if self.expanded_bytes <= MAX_FILE_BYTES {
            return Ok(());
        }
        let message = format!(
            "With its defaults and subgraphs expanded, the file is over the limit of {} MB.",
            MAX_FILE_BYTES / 1_000_000
        );
        Err(error_in(self.text, location, message))
    }
}
