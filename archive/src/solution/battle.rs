//! Sets out the play of a directmate, selfmate or reflexmate. Defences with the same answer share a row:
//!
//! ```text
//! 1.Rxa7+? but 1...Bxa7!
//! 1.Ra6! zugzwang
//!   1...Bc7, Bd6 2.Rxa7#
//!   1...bxa6 2.b7#
//! ```

use std::time::Duration;

use galley_engine::{Phase, Playback};

use super::notation::{ANY_MOVE, BUT, ETC, OR, SET_PLAY, THREAT, ZUGZWANG};
use super::tree::{Node, alike, groups};
use super::{Page, facts};

/// The work for the play after one key, and that for the set play or the tries.
const FOR_KEY: Duration = Duration::from_secs(1);
const FOR_OTHER_PHASE: Duration = Duration::from_millis(200);
const MOST_MOVES: usize = 20_000;

/// A phase that would take more rows than this shows only the main line of its later moves.
const MOST_ROWS: usize = 40;

/// The moves of one phase, and whether they are all.
struct Play {
    roots: Vec<Node>,
    is_whole: bool,
}

impl Play {
    fn of(playback: &Playback, phase: Phase, work: Duration) -> Play {
        let variations = playback.variations_within(phase, MOST_MOVES, work);
        Play { roots: Node::roots(variations.moves), is_whole: variations.is_whole }
    }
}

/// `keys` are as a report writes them, each with its label. Tries and set play mean little beside a
/// cook, and so are given only where `has_phases`.
pub(super) fn set_out(
    page: &mut Page,
    playback: &Playback,
    keys: &[(&str, &str)],
    has_phases: bool,
) {
    let plays: Vec<_> =
        keys.iter().map(|(_, key)| Play::of(playback, Phase::Key(key), FOR_KEY)).collect();
    let solved: Vec<_> = plays.iter().flat_map(|it| &it.roots).collect();
    let is_twomover = plays.iter().all(|it| it.is_whole) && solved.iter().all(|it| it.height <= 3);
    let phases = [Phase::SetPlay, if is_twomover { Phase::Tries } else { Phase::BareTries }];
    let [set_play, tries] = phases.map(|phase| match has_phases {
        true => Play::of(playback, phase, FOR_OTHER_PHASE).roots,
        false => vec![],
    });

    if !set_play.is_empty() {
        page.start_row(0, page.notation.say(SET_PLAY));
        within_rows(page, |writer| writer.variations(groups(set_play.iter()), 1));
    }
    // A try's variation is worth its row only if no other phase has it.
    let known: Vec<_> = set_play.iter().chain(solved.iter().flat_map(|it| &it.replies)).collect();
    for group in alike(&tries) {
        page.start_row(0, "");
        Writer { page, deepest_branch: usize::MAX, known: &known }.attack(&group, 0);
    }
    for ((label, key), play) in keys.iter().zip(&plays) {
        page.start_row(0, label);
        match play.roots.first() {
            Some(root) => within_rows(page, |writer| writer.attack(&[root], 0)),
            None => {
                let short = playback.play(key).and_then(|mut frames| frames.pop());
                page.add_move(&format!("{}!", short.as_ref().map_or(*key, |it| &it.short_text)));
            }
        }
        if !play.is_whole {
            page.add(ETC);
        }
    }
    facts::compare_phases(page, &set_play, tries.iter().chain(solved));
}

/// Writes a phase with as many of its branches as there is room for.
fn within_rows(page: &mut Page, write: impl Fn(&mut Writer)) {
    let before = page.clone();
    for deepest_branch in [usize::MAX, 6, 4, 2] {
        page.clone_from(&before);
        write(&mut Writer { page, deepest_branch, known: &[] });
        if page.rows.len() <= before.rows.len() + MOST_ROWS {
            break;
        }
    }
}

struct Writer<'a> {
    page: &'a mut Page,
    /// Beyond this depth, only the first of several moves is followed.
    deepest_branch: usize,
    /// The variations that are not to be written again.
    known: &'a [&'a Node],
}

impl Writer<'_> {
    /// Adds moves of the same depth to the row, as in `1...Bc7, Bd6`.
    fn list(&mut self, moves: &[&Node], has_number: bool) {
        for (index, node) in moves.iter().enumerate() {
            // Each try is a line of its own, and so has its number.
            let is_numbered = has_number && index == 0 || node.listed.depth == 1;
            let text = if is_numbered { node.numbered() } else { node.listed.text.clone() };
            self.page.add_move(&(text + node.listed.mark));
            node.listed.mate.into_iter().for_each(|mate| self.page.add_mate(mate));
            if index + 1 < moves.len() {
                self.page.add_comma();
            }
        }
    }

    /// Attacks that have the same play, with its threat, its variations and its refutation.
    fn attack(&mut self, attacks: &[&Node], indent: usize) {
        let attack = attacks[0];
        let (notation, depth, rows) =
            (self.page.notation, attack.listed.depth, self.page.rows.len());
        self.list(attacks, true);
        // Later in the play, magazines do not remark on a waiting move that leaves a single reply.
        if attack.listed.is_zugzwang && (depth == 1 || attack.replies.len() > 1) {
            self.page.add(notation.say(ZUGZWANG));
        }
        if !attack.threats.is_empty() {
            self.page.add(if depth == 1 || !attack.replies.is_empty() {
                notation.say(THREAT)
            } else {
                ANY_MOVE
            });
            self.continuations(&attack.threats, indent + 1);
        }
        let is_new = |defence: &&Node| {
            let is_same =
                |it: &&Node| it.listed.text == defence.listed.text && it.has_same_sequel(defence);
            !defence.is_refutation() && !self.known.iter().any(is_same)
        };
        let mut variations = groups(attack.replies.iter().filter(is_new));
        if depth >= self.deepest_branch {
            variations.truncate(usize::from(attack.threats.is_empty()));
        }
        match &variations[..] {
            [only] if depth > 1 && attack.threats.is_empty() => self.variation(only, indent, false),
            _ => self.variations(variations, indent + 1),
        }
        let refutations: Vec<_> = attack.replies.iter().filter(|it| it.is_refutation()).collect();
        if !refutations.is_empty() {
            if self.page.rows.len() > rows {
                self.page.start_row(indent + 1, "");
            }
            self.page.add(notation.say(BUT));
            self.list(&refutations, true);
        }
    }

    fn variations(&mut self, variations: Vec<Vec<&Node>>, indent: usize) {
        for defences in variations {
            self.page.start_row(indent, "");
            self.variation(&defences, indent, true);
        }
    }

    fn variation(&mut self, defences: &[&Node], indent: usize, has_number: bool) {
        self.list(defences, has_number);
        self.continuations(&defences[0].replies, indent);
    }

    /// Several attacks are a dual.
    fn continuations(&mut self, attacks: &[Node], indent: usize) {
        let is_followed =
            |group: &Vec<&Node>| group[0].listed.depth <= self.deepest_branch.saturating_add(1);
        let mut groups = alike(attacks);
        groups.truncate(if groups.iter().all(is_followed) { usize::MAX } else { 1 });
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                self.page.start_row(indent + 1, self.page.notation.say(OR));
            }
            self.attack(group, indent + usize::from(index > 0));
        }
    }
}
