//! An annotation, as its rule's script sees it.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, INT};

use super::annotation::Annotation;
use crate::language::{Node, ScriptNode, SourceFile};

#[derive(Clone)]
pub struct Comment {
    /// All of the file's, in order.
    pub annotations: Arc<[Annotation]>,
    pub index: usize,
}

impl Comment {
    fn annotation(&self) -> &Annotation {
        &self.annotations[self.index]
    }

    fn file(&self) -> &Arc<SourceFile> {
        &self.annotation().comment.file
    }

    fn others(&self, indices: std::ops::Range<usize>) -> Array {
        indices.map(|index| Dynamic::from(Self { index, ..self.clone() })).collect()
    }

    /// Lines that hold only a comment are passed over, so that annotations can be stacked.
    fn next_line(&self) -> usize {
        let file = self.file();
        let is_alone = |node: &Node<'_>| {
            let lines = file.line_span(node.line()).start..file.line_span(node.end_line()).end;
            node.is_comment() && file.text[lines].trim() == node.text().trim()
        };
        let mut line = self.annotation().comment.node().end_line() + 1;
        while let Some(comment) = nodes_on(file, line).into_iter().find(is_alone) {
            line = comment.end_line() + 1;
        }
        line
    }
}

/// The nodes that start or end on a line, outer ones first.
fn nodes_on(file: &SourceFile, line: usize) -> Vec<Node<'_>> {
    if !(1..=file.line_count()).contains(&line) {
        return Vec::new();
    }
    let bytes = file.line_span(line);
    let (mut crossing, mut visited) = (vec![file.root()], 0);
    while let Some(node) = crossing.get(visited).copied() {
        let started = node.parts().take_while(|part| part.span().start <= bytes.end);
        crossing.extend(started.filter(|part| part.span().end >= bytes.start));
        visited += 1;
    }
    crossing.into_iter().skip(1).filter(|node| node.line() == line || node.end_line() == line).collect()
}

pub fn install_script_api(engine: &mut Engine) {
    type It<'a> = &'a mut Comment;
    fn texts(texts: &[String]) -> Array {
        texts.iter().map(|text| text.as_str().into()).collect()
    }

    engine
        .register_type_with_name::<Comment>("Comment")
        .register_get("rule", |it: It| it.annotation().rule.clone())
        .register_get("arguments", |it: It| texts(&it.annotation().arguments))
        .register_get("operators", |it: It| texts(&it.annotation().operators))
        .register_get("reason", |it: It| it.annotation().reason.clone())
        .register_get("node", |it: It| it.annotation().comment.clone())
        .register_get("line", |it: It| it.annotation().comment.node().line() as INT)
        .register_get("next_line", |it: It| it.next_line() as INT)
        .register_get("last_line", |it: It| it.file().line_count() as INT)
        .register_get("root", |it: It| ScriptNode::new(it.file(), 0))
        .register_get("lines", |it: It| it.file().text.lines().map(Into::into).collect::<Array>())
        .register_get("earlier", |it: It| it.others(0..it.index))
        .register_get("later", |it: It| it.others(it.index + 1..it.annotations.len()))
        .register_fn("nodes_on", |it: It, line: INT| {
            let nodes = nodes_on(it.file(), usize::try_from(line).unwrap_or(0)).into_iter();
            nodes.map(|node| Dynamic::from(ScriptNode::new(it.file(), node.index))).collect::<Array>()
        });
}
