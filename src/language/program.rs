//! A parsed model file.

use super::algebra::Graph;
use super::instance::Instance;
use super::lowering::{Choices, Lowered, response_of};
use super::syntax::{Source, Statement, parse};
use crate::contract::InputError;
use std::sync::Arc;

pub struct Program {
    source: Arc<Source>,
    statements: Vec<Statement>,
}

impl Program {
    pub const MOST_BYTES: usize = 65_536;

    /// `name` is what its mistakes call the file. Names and laws are checked by [`Self::instance`].
    pub fn parse(name: &str, text: &str) -> Result<Self, InputError> {
        if text.len() > Self::MOST_BYTES {
            return Err(InputError::new("a model file has at most 64 KiB").at(name));
        }
        let source = Arc::new(Source::new(name, text));
        let statements = parse(&source.text).map_err(|mistake| source.error(mistake))?;
        Ok(Self { source, statements })
    }

    /// With no byte-order mark, and a line feed after each line.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The first comment.
    pub fn title(&self) -> Option<String> {
        self.source.title()
    }

    /// The name of each input statement, and whether it is a vector.
    pub fn inputs(&self) -> impl Iterator<Item = (&str, bool)> {
        self.statements
            .iter()
            .filter_map(|statement| match statement {
                Statement::Input { declared, .. } => {
                    Some((&*declared.name.text, declared.length.is_some()))
                }
                _ => None,
            })
    }

    /// The name in the model statement.
    pub fn response(&self) -> Option<&str> {
        response_of(&self.statements)
    }

    pub fn instance(&self, choices: Choices) -> Result<Instance, InputError> {
        let graph = Graph::default();
        let lowered = Lowered::new(&graph, &self.statements, choices);
        let instance = lowered.and_then(|lowered| Instance::new(&self.source, &graph, lowered));
        instance.map_err(|mistake| self.source.error(mistake))
    }
}
