//! The memory, disk and time that a table will take.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::refusal::{advised, check_room, describe, free_in, shortage};
use super::size::Size;
use super::solved::Choice;
use super::{Request, SolveOptions, packing};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::{Board, Game};
use crate::machine::{self, Bytes};
use crate::solve::{Engine, Needs, Reason};
use crate::table::{Destination, Packing, Values, Writer};

/// A temporary table of up to this many bytes may as well be in memory.
const SMALL: u64 = 64 << 20;
/// The size that the writer's buffers are planned for, when nothing bounds a P-list.
const LARGE: u64 = 1 << 30;
/// No state is saved in a run's first 15 seconds, and a run may take ten times its estimate.
const LEAST_WORK_WITH_STATE: u64 = 1_500_000_000;

/// No request is advised that would take more seconds than this on one thread.
const LONGEST_ADVISED: f64 = 3e6;

/// What solving will take. It prints as a few lines for people.
pub struct Estimate {
    pub(super) game: Game,
    pub(super) options: SolveOptions,
    pub(super) request: Request,
    pub(super) destination: Destination,
    engine: &'static str,
    /// A faster engine that does not fit the memory, and what it needs.
    passed_over: Option<(&'static str, u64)>,
    /// Why the engine is the general one, if no other applies.
    reason: Option<Reason>,
    size: Size,
    /// With the writer's memory and work, and the state only if one may be saved.
    needs: Needs,
    memory_limit: u64,
    room: u64,
}

/// What [`solve`](super::solve()) would take, or the error with which it would refuse to start.
pub fn estimate(game: &Game, options: &SolveOptions, context: &Context) -> Result<Estimate> {
    let board = Board::new(&options.max, game.rules().heaps)?;
    if !options.is_inner {
        packing::check_bounds(game, &board)?;
    }
    Estimate::new(game, options, context).map_err(|refusal| match refusal.kind() {
        ErrorKind::Limit if !options.is_inner => advised(refusal, game, &board, options, context),
        _ => refusal,
    })
}

impl Estimate {
    pub(super) fn new(game: &Game, options: &SolveOptions, context: &Context) -> Result<Self> {
        let mut request = Request::new(game, options, context)?;
        let layout = request.layout();
        let size = match options.streams {
            true => Size::nothing(&layout),
            false => Size::of(game.rules(), &layout),
        };
        let destination = match &options.output {
            Some(path) => Destination::named(path, options.force)?,
            None => {
                let large = size.most.is_none_or(|most| most > SMALL);
                Destination::Temporary(machine::temporary_folder(large))
            }
        };
        let mut room = destination.room();
        check_room(size, room, &destination, options.force)?;

        let memory_limit = context.memory().min(machine::memory());
        let unknown = (request.board.cells()).saturating_mul(8 * request.board.heaps() as u64);
        let writer = Writer::memory(size.most.unwrap_or(unknown.min(LARGE)).min(room), context)
            + request.index.as_ref().map_or(0, |index| index.bytes());
        request.context = (context.clone()).with_memory(memory_limit.saturating_sub(writer));
        let (engine, mut needs, passed_over, reason) = {
            let plan = request.plan(game)?;
            let total = |kernel: u64| kernel.saturating_add(writer);
            let passed_over = plan.passed_over().map(|(name, it)| (name, total(it)));
            (plan.name(), plan.needs(), passed_over, plan.reason)
        };
        let memory = needs.memory.saturating_add(writer);
        (needs.memory, needs.work) = (memory, needs.work.saturating_add(size.work()));
        if options.output.is_none() || needs.work < LEAST_WORK_WITH_STATE {
            needs.state = 0;
        }
        if memory > memory_limit {
            let refusal = Error::limit(format!(
                "solving takes {} of memory with the {engine} engine, and the limit is {}",
                Bytes(memory),
                Bytes(memory_limit)
            ));
            return Err(match memory_limit < machine::memory() {
                true => refusal.advise(" ({} sets it)", [Remedy::Memory]),
                false => refusal.advise(" (all that this process may use)", []),
            });
        }
        if machine::is_in_memory(destination.folder()) {
            room = room.min(machine::memory().saturating_sub(memory));
            check_room(size, room, &destination, options.force)?;
        }
        Ok(Self {
            game: game.clone(),
            options: options.clone(),
            request,
            destination,
            engine,
            passed_over,
            reason,
            size,
            needs,
            memory_limit,
            room,
        })
    }

    /// The name of the engine that will do the work.
    pub(crate) fn engine(&self) -> &'static str {
        self.engine
    }

    /// About how many nanoseconds solving takes on one thread.
    pub(crate) fn work(&self) -> u64 {
        self.needs.work
    }

    /// How many positions have a place in the table's array, unless it is a P-list.
    pub(crate) fn places(&self) -> u64 {
        self.request.layout().grid().cells()
    }

    /// The most bytes that the table's array can take, if that is known.
    pub(crate) fn most_bytes(&self) -> Option<u64> {
        self.size.most
    }

    /// Whether it is a request to advise: it is sure to fit, and it ends within a month or so.
    pub(super) fn is_advisable(&self) -> bool {
        let index = self.request.index.as_ref();
        let positions = index.map_or(self.request.board.cells(), |it| it.len());
        // With nothing known of a P-list, every position may be in it.
        let all = positions.saturating_mul(self.request.layout().row_bytes());
        let fits =
            self.request.values != Values::PList || self.size.most.unwrap_or(all) <= self.room;
        fits && self.warning().is_none() && self.seconds() < LONGEST_ADVISED
    }

    fn seconds(&self) -> f64 {
        self.needs.work as f64 / 1e9
    }

    /// Why a slower engine is used, if memory is the cause.
    pub(super) fn compromise(&self) -> Option<String> {
        let (engine, memory) = self.passed_over?;
        Some(format!(
            "the faster {engine} engine needs {} of memory, and the limit is {}",
            Bytes(memory),
            Bytes(self.memory_limit)
        ))
    }

    /// What to say before starting a P-list that may not fit.
    pub(super) fn warning(&self) -> Option<String> {
        let doubtful = self.size.least == 0 && self.size.most > Some(self.room);
        let unreadable = "under this `ulimit -v` the table can be solved, but not read";
        (doubtful.then(|| shortage(self.size, self.room, &self.destination)))
            .or((self.size.least > machine::address_space()).then(|| unreadable.into()))
    }

    /// What to say of a dense table in which nothing exists.
    pub(super) fn emptiness(&self) -> Option<String> {
        let Request { board, index, .. } = &self.request;
        let is_empty =
            index.is_none() && !self.options.is_inner && packing::is_empty(&self.game, board);
        is_empty
            .then(|| packing::no_position(&self.game, board).worded(self.request.context.wording()))
    }

    /// What to say of bounds that only add cells at which nothing exists.
    pub(super) fn slack(&self) -> Option<String> {
        (!self.options.is_inner && self.request.values != Values::PList).then_some(())?;
        let advice = packing::slack(&self.game, &self.request.board)?;
        Some(advice.worded(self.request.context.wording()))
    }

    pub(super) fn choice(&self) -> Choice {
        let is_forced = self.engine == "general" && self.options.engine == Engine::Auto;
        let reason = self.reason.as_ref();
        Choice {
            forced_by: is_forced.then(|| reason.and_then(|it| it.rule.clone())),
            reason: self.compromise().or(reason.map(Reason::to_string)),
        }
    }
}

/// Sizes are in bytes, and null where nothing is known.
impl Serialize for Estimate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let known = |it: u64| (it < u64::MAX).then_some(it);
        // A new state is written before the old one is removed.
        let states = self.needs.state.saturating_mul(2);
        let mut fields = json!({
            "values": self.request.values,
            "max": self.request.board.max(),
            "dtype": self.size.dtype,
            "engine": self.engine,
            "layout": self.request.layout().packing(),
            "positions": known(self.request.layout().grid().cells()),
            "disk": known(self.size.least),
            "disk_at_most": self.size.most.and_then(|most| known(most.saturating_add(states))),
            "disk_state": known(self.needs.state),
            "disk_free": known(self.room),
            "memory": known(self.needs.memory),
            "memory_limit": known(self.memory_limit),
            "seconds": known(self.needs.work).map(|_| self.seconds()),
            "game": self.game.name(),
        });
        for (key, value) in json!(self.choice()).as_object().into_iter().flatten() {
            fields[key] = value.clone();
        }
        fields.serialize(serializer)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Request { board, values, .. } = &self.request;
        let may_widen = values.has_numbers() && self.size.most != Some(self.size.least);
        let wider = if may_widen { " or wider" } else { "" };
        let free = free_in(self.room, &self.destination);
        let (memory, limit) = (Bytes(self.needs.memory), Bytes(self.memory_limit));
        writeln!(f, "game     {}", self.game)?;
        let layout = self.request.layout();
        let is_outline = self
            .request
            .index
            .as_ref()
            .is_some_and(|it| it.is_outline());
        match (layout.grid().cells(), layout.packing()) {
            (u64::MAX, _) => writeln!(f, "board    {board}"),
            (cells, Packing::Dense) => writeln!(f, "board    {board} ({cells} positions)"),
            (cells, _) if is_outline => {
                writeln!(f, "board    {board} (at most {cells} positions, packed)")
            }
            (cells, _) => writeln!(f, "board    {board} ({cells} positions, packed)"),
        }?;
        writeln!(f, "values   {values}, as {}{wider}", self.size.dtype)?;
        writeln!(f, "engine   {}", self.engine)?;
        writeln!(f, "memory   about {memory}, with a limit of {limit}")?;
        let state = match self.needs.state {
            0 => String::new(),
            state => format!(", and about {} for a saved state", Bytes(state)),
        };
        writeln!(f, "disk     {}{state}, with {free}", describe(self.size))?;
        let units = [
            (31_557_600.0, "years"),
            (86_400.0, "days"),
            (3600.0, "hours"),
            (60.0, "minutes"),
            (1.0, "seconds"),
        ];
        let counts = units.map(|(unit, name)| (self.seconds() / unit, name));
        match counts.into_iter().find(|(count, _)| *count >= 1.5) {
            _ if self.needs.work == u64::MAX => write!(f, "time     centuries"),
            Some((count, unit)) => write!(f, "time     roughly {count:.0} {unit} on one thread"),
            None => write!(f, "time     roughly a second or less"),
        }?;
        self.choice().fmt(f)
    }
}
