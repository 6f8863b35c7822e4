//! Plays the lines of a report over, for showing them on a board.

use super::figure::{Figure, figures};
use super::{Mate, text};
use crate::board::{Cell, Diagram, Floor, Language};
use crate::limits::Allowance;
use crate::problem::Task;
use crate::refusal::Refusal;
use crate::rules::{Goal, MoveId, MoveSummary, Route};
use crate::solver::{self, Solver};

/// One of the tasks that a [`crate::TwinReport`] names.
pub struct Playback {
    solver: Box<dyn Solver>,
    language: Language,
}

/// One level of the board.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Plane {
    /// The letter that follows the names of its squares, if any.
    pub level: String,
    /// Its lower left and upper right corners, such as `a1` and `h8`.
    pub corners: [String; 2],
}

impl Plane {
    /// The levels of a task's board, from the lowest, unless it is the usual one.
    pub(super) fn all_of(task: &Task) -> Option<Vec<Plane>> {
        let fairy = task.fairy().filter(|it| it.floors() != [Floor::BOARD])?;
        let plane = |it: &Floor| Plane {
            level: Cell::level_name(it.level),
            corners: it.corners.map(|corner| corner.to_string()),
        };
        Some(fairy.floors().iter().map(plane).collect())
    }
}

/// A half move, and the board after it and all its effects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// As the line has it, with its number and signs.
    pub text: String,
    /// The same in short algebraic, such as `1.Rxb7[+bSg8]+`.
    pub short_text: String,
    /// The kind of mate that it gives, if that is a special one.
    pub mate: Option<Mate>,
    /// The whole position.
    pub figures: Vec<Figure>,
    /// The squares that the moving unit touches: its departure, those that it passes in no
    /// particular order, and its arrival. A turn of several moves has them for each in turn.
    pub route: Vec<String>,
}

impl Playback {
    /// For one diagram or one line.
    pub(super) fn allowance() -> Allowance {
        Allowance::of(Allowance::SECOND / 4)
    }

    /// Sets up a task.
    pub fn of(task: &str) -> Result<Playback, Refusal> {
        let solver = solver::for_task(&task.parse::<Task>()?, Default::default());
        Ok(Playback { solver, language: Language::English })
    }

    /// Writes short algebraic with this language's codes. Lines are still given to it in English.
    #[must_use]
    pub fn in_language(self, language: Language) -> Playback {
        Playback { language, ..self }
    }

    pub(crate) fn language(&self) -> Language {
        self.language
    }

    /// The moves that a solution text for this task has, in its order and with English letters. Each
    /// comes with its depth, as a [`crate::ListedMove`] does. Nothing is checked against the position.
    pub fn moves_in(&self, text: &str) -> Vec<(usize, String)> {
        text::moves(text, self.solver.task())
    }

    pub(crate) fn solver(&self) -> &dyn Solver {
        &*self.solver
    }

    /// The stipulation, an unusual first mover, and the conditions with all their options.
    pub fn caption(&self) -> String {
        let task = self.solver.task();
        let mover = Some(task.setup.to_move).filter(|&side| side != task.stipulation.starter());
        let mover = mover.map(|side| format!("{side} starts"));
        let words = [task.stipulation.to_string()].into_iter().chain(mover);
        words.chain(task.conditions.spelt(Default::default())).collect::<Vec<_>>().join(", ")
    }

    /// The levels of the board, from the lowest, unless it is the usual one.
    pub fn planes(&self) -> Option<Vec<Plane>> {
        Plane::all_of(self.solver.task())
    }

    /// Where play starts.
    pub fn start(&self) -> Vec<Figure> {
        figures(&self.start_of_play())
    }

    pub(crate) fn start_of_play(&self) -> Diagram {
        let shown = Playback::allowance().spend(|| self.solver.diagram_after(1, &[]));
        shown.unwrap_or_else(|| self.solver.task().setup.diagram.clone())
    }

    /// The problem's diagram. That of a proof game or `a=>b` is where play ends.
    pub fn diagram(&self) -> Vec<Figure> {
        let task = self.solver.task();
        let Some(mut diagram) = task.destination.clone() else { return self.start() };
        diagram.imitators = task.conditions.imitators();
        figures(&diagram)
    }

    /// The half moves of a line as reports write it, if it can be played here, and in a moment.
    pub fn play(&self, line: &str) -> Option<Vec<Frame>> {
        let task = self.solver.task();
        let kinds = if task.stipulation.may_pass() || self.solver.shape().as_graph().is_some() {
            usize::MAX
        } else {
            1
        };
        let mut stages = task.stages().rev().take(kinds);
        let played = || stages.find_map(|stage| self.play_in(stage, line));
        Playback::allowance().spend(played)?.map(|(_, frames)| frames)
    }

    /// The move that a line consists of, if it has only one.
    pub(crate) fn first_move(&self, stage: u16, line: &str) -> Option<MoveId> {
        let (path, _) = Playback::allowance().spend(|| self.play_in(stage, line))??;
        (path.len() == 1).then(|| path[0])
    }

    fn play_in(&self, stage: u16, line: &str) -> Option<(Vec<MoveId>, Vec<Frame>)> {
        let (solver, mut path, mut frames) = (&*self.solver, Vec::<MoveId>::new(), vec![]);
        // For each half move, its number and the moves from which its short form must tell it apart.
        let mut contexts: Vec<(&str, Vec<MoveSummary>)> = vec![];
        let (mut rest, mut diagram) = (line, solver.diagram_after(stage, &[]));
        while !rest.is_empty() {
            let moved = without_number(rest);
            let length = |id: MoveId| {
                let record = solver.record(stage, &[&path[..], &[id]].concat())?;
                let text = Language::English.tell(&record.events);
                let text = text.trim_start();
                let after = moved.strip_prefix(text)?;
                (after.is_empty() || after.starts_with(' ')).then_some((text.len(), id))
            };
            let (moves, word) = (solver.moves_after(stage, &path), moved.split(' ').next()?);
            // Castling, passes and an invisible's moves are written without their departure.
            let named = |&(id, record): &(_, MoveSummary)| {
                word.contains(&record.from.to_string()).then_some(id)
            };
            let likely = moves.iter().filter_map(named).filter_map(length).max();
            let (length, id) =
                likely.or_else(|| moves.iter().filter_map(|it| length(it.0)).max())?;
            let after = without_signs(&moved[length..]);
            path.push(id);
            let record = solver.record(stage, &path)?;
            record.changes.iter().for_each(|change| diagram.apply(change));
            let route = record.routes().into_iter().flat_map(Route::squares);
            let text = rest[..rest.len() - after.len()].trim();
            contexts
                .push((&rest[..rest.len() - moved.len()], moves.iter().map(|it| it.1).collect()));
            frames.push(Frame {
                text: text.into(),
                short_text: text.into(),
                mate: None,
                figures: figures(&diagram),
                route: route.map(|square| square.to_string()).collect(),
            });
            rest = after;
        }
        let written = solver.write(stage, &path);
        for (frame, (written, (number, legal))) in
            frames.iter_mut().zip(written.iter().zip(contexts))
        {
            frame.short_text = format!("{number}{}", written.short(&legal, self.language));
        }
        if let Some((frame, last)) = frames.last_mut().zip(written.last())
            && solver.task().is_orthodox()
        {
            frame.mate = Mate::given_by(last, &diagram);
        }
        Some((path, frames))
    }
}

/// The dots of a pass, as in `1. ...`, stand apart from those of its number.
fn without_number(text: &str) -> &str {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_number = after_digits.starts_with('.') && after_digits != text;
    if is_number { after_digits.trim_start_matches('.').trim_start() } else { text }
}

fn without_signs(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let word = text.split(' ').next().unwrap_or_default();
        if word != "z" && Goal::SYMBOLS.iter().all(|(sign, _)| *sign != word) {
            return text;
        }
        text = &text[word.len()..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pruning::Prunings;
    use crate::testing::search;

    fn playback(commands: &str) -> (Playback, Task) {
        let task: Task = format!("Begin {commands} End").parse().unwrap();
        (Playback::of(&task.to_string()).unwrap(), task)
    }

    fn units(figures: &[Figure]) -> String {
        let unit = |it: &Figure| format!("{}{}{}{}", it.colour, it.marks, it.code, it.square);
        figures.iter().map(unit).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_frame_shows_the_effects_of_its_move() {
        let (circe, _) = playback("Pieces White Ka1 Rb2 Black Kh8 Sb7 Stip #2 Cond Circe");
        let frames = circe.play("1.Rb2*b7[+bSg8] Sg8-e7").unwrap();
        assert_eq!(frames[0].text, "1.Rb2*b7[+bSg8]");
        assert_eq!(units(&frames[0].figures), "wKa1 wRb7 bSg8 bKh8");
        assert_eq!(units(&frames[1].figures), "wKa1 wRb7 bSe7 bKh8");
        assert_eq!(circe.play("1.Rb2*b7"), None);
    }

    #[test]
    fn an_orthodox_frame_has_a_short_text() {
        let (game, _) = playback("Pieces White Kb6 Rh1 Rd1 Black Kb8 Se1 Stip h#1.5");
        let frames = game.play("1...Rd1*e1 2.Kb8-a8 Rh1-h8 #").unwrap();
        let texts = frames.iter().map(|it| it.short_text.as_str());
        assert_eq!(Vec::from_iter(texts), ["1...Rdxe1", "2.Ka8", "Rh8#"]);
    }

    #[test]
    fn a_fairy_move_is_short_if_it_is_a_single_step() {
        for (problem, line, english, german) in [
            ("White Rb2 Black Sb7 Cond Circe", "1.Rb2*b7[+bSg8]", "1.Rxb7[+bSg8]", "1.Txb7[+sSg8]"),
            ("White Ga1 Ge3 Pd4 Pe4", "1.Ga1-e5", "1.Gae5", "1.Gae5"),
            ("Neutral Pb7", "1.nPb7-b8=nR", "1.nPb8=nR", "1.nBb8=nT"),
            ("White La1 Black Pa3", "1.La1*a3-a4", "1.La1xa3-a4", "1.Ha1xa3-a4"),
            ("White Pa3 Ra2 Cond Annan", "1.a3-c3", "1.a3-c3", "1.a3-c3"),
        ] {
            for (language, text) in [(Language::English, english), (Language::German, german)] {
                let (playback, _) = playback(&format!("Option NoWk NoBk Stip ~1 Pieces {problem}"));
                let frames = playback.in_language(language).play(line).expect(line);
                assert_eq!(frames[0].short_text, text);
            }
        }
    }

    #[test]
    fn the_moves_of_a_text_get_their_depths_and_english_letters() {
        let (morphy, _) = playback("Pieces White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 Stip #2");
        let moves = morphy.moves_in("1.Ta6! Lc7/Ld6 2.T:a7# 1...bxa6 2.b7#");
        let moves = moves.iter().map(|(depth, text)| format!("{depth} {text}"));
        assert_eq!(
            Vec::from_iter(moves),
            ["1 Ra6", "2 Bc7", "2 Bd6", "3 R:a7#", "2 bxa6", "3 b7#"]
        );
    }

    #[test]
    fn a_figure_names_the_attributes_that_share_an_initial() {
        let (game, _) =
            playback("Pieces White Ka1 White Patrol Rb2 Black Kh8 Black Paralysing Sc7 Stip #2");
        let attributes = game.diagram().into_iter().flat_map(|it| it.attributes);
        assert_eq!(Vec::from_iter(attributes), ["Patrol", "Paralysing"]);
    }

    #[test]
    fn a_frame_shows_the_imitators() {
        let (game, _) = playback("Pieces White Ka1 Pb7 Black Kh6 Stip #2 Cond Imitator d3");
        assert_eq!(units(&game.diagram()), "wKa1 bKh6 wPb7 nId3");
        let frames = game.play("1.b7-b8[Id4]=I Kh6-h5[Id3,b7]").unwrap();
        assert_eq!(units(&frames[0].figures), "wKa1 bKh6 nId4 nIb8");
        assert_eq!(units(&frames[1].figures), "wKa1 bKh5 nId3 nIb7");
    }

    #[test]
    fn passes_and_exchanges_of_roles_are_played() {
        for (rule, line, texts) in [
            (
                "Option NullMoves",
                "1. ... Ka1-a2 2.Kh8-h7 ...",
                ["1. ...", "Ka1-a2", "2.Kh8-h7", "..."],
            ),
            (
                "Condition RoleExchange",
                "1.Kh8-h7 RoleExchange 2.Kh8-g8 Ka2-a3",
                ["1.Kh8-h7", "RoleExchange", "2.Kh8-g8", "Ka2-a3"],
            ),
        ] {
            let (game, _) = playback(&format!("Pieces White Ka1 Black Kh8 Stip h#3 {rule}"));
            let frames = game.play(line).expect(line);
            assert_eq!(Vec::from_iter(frames.iter().map(|it| &it.text)), texts);
        }
        let (game, _) = playback("Pieces White Ka1 Rb1 Black Kh8 Stip #2 Cond RoleExchange");
        assert_eq!(units(&game.play("1. RoleExchange").unwrap()[0].figures), "wKa1 bRg8 bKh8");
    }

    #[test]
    fn a_frame_shows_the_route_of_its_move() {
        for (problem, line, route) in [
            ("White Ra1", "1.Ra1-a4", "a1 a2 a3 a4"),
            ("White Ke1 Rh1", "1.0-0", "e1 f1 g1"),
            ("White Na1", "1.Na1-d7", "a1 b3 c5 d7"),
            ("White MAa1", "1.MAa1-b3", "a1 a2 b3"),
            ("White Ga1 Pc3", "1.Ga1-d4", "a1 b2 c3 d4"),
            ("White La1 Black Pa3", "1.La1*a3-a4", "a1 a2 a3 a4"),
            ("White R/Bd4", "1.R/Bd4-b2", "d4 c3 b2"),
            ("White Rd4 Black Pa3 Cond MarsCirce", "1.Rd4-a1*a3", "d4 a1 a2 a3"),
            ("White Ra1 Black Ba3 Cond Take&Make", "1.Ra1*a3-c5", "a1 a2 a3 b4 c5"),
            ("White Sa2 Na1 Cond Annan", "1.Sa2-c6", "a2 b4 c6"),
        ] {
            let (playback, _) = playback(&format!("Option NoWk NoBk Stip ~1 Pieces {problem}"));
            assert_eq!(playback.play(line).expect(line)[0].route.join(" "), route, "{problem}");
        }
    }

    #[test]
    fn every_solution_can_be_played_over() {
        for commands in [
            "Pieces White Ke1 Rh1 Ra1 Black Kg3 Pg4 Stip h#2.5",
            "Pieces White Kc2 Sd4 Black Ka1 Rb3 Sd3 Stip ser-h#3",
            "Pieces White Kc5 Rh1 Black Ka8 Stip 1->ser-h#2",
            "Pieces White Kd4 Rb3 Black Ka3 Ra2 Stip pser-h#4",
            "Pieces White Kd4 Rc1 Bc2 Black Kb4 Stip pser-#3",
            "Pieces White Kd1 Qd2 Black Ka2 Qc3 Stip reci-h#2",
            "Pieces White Kc5 Rh1 Black Ka8 SStip black 1h[5a[#]d]h",
            "Pieces White Kc6 Pa2 Pd7 Black Ka7 Pb4 Stip h=2.5 Cond Andernach",
            "Pieces White Kc6 Qd1 Black Ka7 Stip h#2 Cond Alice",
            "Pieces White Kc6 Qd1 Black Ka7 Sb2 Stip h#2 Cond Messigny",
            "Forsyth rsbqkbsr/ppp1pppp/8/8/4p3/8/PPPP1PPP/RSBQKBSR Stip dia2",
        ] {
            let (playback, task) = playback(commands);
            let ledger = search(&task, Prunings::default(), 1 << 20);
            assert!(!ledger.found().is_empty(), "{commands}");
            for solution in ledger.found().iter().take(200) {
                let frames = playback.play(&solution.text).expect(&solution.text);
                let texts: Vec<_> = frames.iter().map(|frame| frame.text.as_str()).collect();
                assert_eq!(
                    (texts.len(), texts.join(" ")),
                    (solution.moves.len(), solution.text.clone())
                );
            }
        }
    }
}
