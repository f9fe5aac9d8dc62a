//! What a rule's script returned, and the mutants that it covers.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, INT, Map};

use crate::language::{Node, ScriptNode};
use crate::mutation::selection::Selection;

/// A mutant, as far as a rule can tell: its operator's name and its node.
pub type Site<'a> = (&'a str, Node<'a>);

#[derive(Default)]
pub struct Ruling {
    targets: Vec<Target>,
    /// What the rule finds wrong with the annotation.
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Target {
    /// Mutants that start on these lines.
    lines: Vec<RangeInclusive<INT>>,
    /// Mutants of the nodes with these numbers.
    nodes: Vec<Range<u32>>,
    /// Narrows the annotation's own list.
    operators: Option<HashSet<String>>,
}

impl Ruling {
    /// `None` if `result` has the wrong shape.
    pub fn read(result: Dynamic, selection: &Selection) -> Option<Self> {
        let mut ruling = Self::default();
        for map in items(result) {
            let mut target = Target::default();
            for (key, value) in map.try_cast::<Map>()? {
                let nodes = |value| each(value, Dynamic::try_cast::<ScriptNode>);
                let texts = |value| each(value, |item| item.into_string().ok());
                match key.as_str() {
                    "lines" => target.lines = each(value, lines)?,
                    "nodes" => target.nodes.extend(
                        nodes(value)?
                            .iter()
                            .map(|it| it.index..it.index + it.node().subtree().count() as u32),
                    ),
                    "exactly" => target.nodes.extend(nodes(value)?.iter().map(|it| it.index..it.index + 1)),
                    "operators" => {
                        let wanted = texts(value)?;
                        let names = wanted.iter().flat_map(|wanted| selection.named(wanted));
                        target.operators = Some(names.map(str::to_owned).collect());
                    }
                    "warning" => ruling.warnings.extend(texts(value)?),
                    _ => return None,
                }
            }
            ruling.targets.push(target);
        }
        Some(ruling)
    }

    /// The places in `sites`, which are in the order of their nodes, that it covers for `operators`.
    pub fn covered(&self, sites: &[Site<'_>], operators: &[String]) -> Vec<usize> {
        let from_node = |index: u32| sites.partition_point(|(_, node)| node.index < index);
        let from_line = |line: INT| sites.partition_point(|(_, node)| (node.line() as INT) < line);
        let mut covered = Vec::new();
        for target in &self.targets {
            let by_node = target.nodes.iter().flat_map(|nodes| from_node(nodes.start)..from_node(nodes.end));
            let by_line = (target.lines.iter())
                .flat_map(|lines| from_line(*lines.start())..from_line(lines.end().saturating_add(1)));
            covered.extend(by_node.chain(by_line).filter(|at| {
                let name = sites[*at].0;
                operators.iter().any(|it| it == name)
                    && target.operators.as_ref().is_none_or(|only| only.contains(name))
            }));
        }
        covered
    }
}

/// One value stands for a list of one, lists may nest, and `()` stands for nothing.
fn items(value: Dynamic) -> Vec<Dynamic> {
    match value.flatten().try_cast_result::<Array>() {
        Ok(list) => list.into_iter().flat_map(items).collect(),
        Err(one) if one.is_unit() => Vec::new(),
        Err(one) => vec![one],
    }
}

fn each<T>(value: Dynamic, read: impl Fn(Dynamic) -> Option<T>) -> Option<Vec<T>> {
    items(value).into_iter().map(read).collect()
}

fn lines(item: Dynamic) -> Option<RangeInclusive<INT>> {
    let one = item.as_int().ok().map(|line| line..=line);
    let open = || item.clone().try_cast::<Range<INT>>().map(|it| it.start..=it.end.saturating_sub(1));
    one.or_else(open).or_else(|| item.try_cast())
}
