//! What is asked of the kernel.

use std::sync::Arc;

use super::{SolveOptions, packing};
use crate::context::Context;
use crate::error::Result;
use crate::game::{Board, Game};
use crate::shape::Shape;
use crate::solve::{Engine, Plan, Task, plan_existing, plan_packed, plan_with};
use crate::table::{Index, Layout, Values};

pub(super) struct Request {
    pub board: Board,
    pub values: Values,
    /// The positions to solve, unless they are the whole box. It may be only an outline.
    pub index: Option<Arc<Index>>,
    /// The work is planned for its estimate and again for its run, and reading the rules is most of that.
    shape: Shape<'static>,
    engine: Engine,
    shortcuts: bool,
    /// With the kernel's share of the memory.
    pub context: Context,
}

impl Request {
    pub(super) fn new(game: &Game, options: &SolveOptions, context: &Context) -> Result<Self> {
        let board = Board::new(&options.max, game.rules().heaps)?;
        let values = options.values_for(game);
        Ok(Self {
            index: packing::index(game, &board, options, context)?,
            board,
            values,
            shape: Shape::owning(game.rules().clone()),
            engine: options.engine,
            shortcuts: options.shortcuts,
            context: context.clone(),
        })
    }

    /// Finds which positions of an outline exist, as solving needs.
    pub(super) fn complete(&mut self, game: &Game) -> Result<()> {
        let outline = self.index.take_if(|it| it.is_outline());
        if let Some(outline) = outline.and_then(Arc::into_inner) {
            let index = outline.completed(game.rules(), &self.context)?;
            if index.len() == 0 {
                return Err(packing::no_position(game, &self.board));
            }
            self.index = Some(index.into());
        }
        Ok(())
    }

    /// The layout that the table starts with.
    pub(super) fn layout(&self) -> Layout {
        Layout::narrowest(self.values, &self.board)
            .packing_only(self.index.as_ref().map(|it| it.len()))
    }

    pub(super) fn plan<'a>(&'a self, game: &'a Game) -> Result<Plan<'a>> {
        let task = Task::new(game.rules(), &self.board, self.values, &self.context);
        match &self.index {
            Some(index) => plan_packed(task, &self.shape, index, self.engine, self.shortcuts),
            None if self.values == Values::PList => {
                plan_existing(task, &self.shape, self.engine, self.shortcuts)
            }
            None => plan_with(task, &self.shape, self.engine, self.shortcuts),
        }
    }
}
