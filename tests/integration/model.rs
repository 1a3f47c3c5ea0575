//! Random sequences of all that a database keeper does. After each step, the archive holds exactly the games of a model.
#![cfg(all(feature = "cli", unix))]

use std::io::Write;
use std::process::Stdio;

use plypack::{Archive, Follower, Options, Query};

use crate::common::Folder;
use crate::random::Random;

/// The movetext of each kind of game, and its plies. The first two are sound. The last ends after its tags.
const KINDS: [(&str, usize); 7] = [
    ("1. e4 {secret} e5 2. Nf3 Nc6 3. Bb5 a6 1-0\n\n", 6),
    ("1. d4 {secret} (1. c4) d5 0-1\n", 2),
    ("1. e4 e5 2. Ke3 {secret} Nc6 1-0\n\n", 2),
    ("1. c4 {secret {within} secret} e5 *\n\n", 1),
    ("1. f4 {secret} e5\n\n", 2),
    ("1. g3 {secret and never closed\n\n", 1),
    ("", 0),
];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Game {
    round: usize,
    kind: usize,
    has_comments: bool,
    is_renamed: bool,
}

impl Game {
    /// Without `Event`, by which a reader tells most easily where a game starts.
    fn text(self) -> String {
        format!("[Round \"{}\"]\n[White \"Aldor, Bo\"]\n{}", self.round, KINDS[self.kind].0)
    }
}

struct Keeper {
    folder: Folder,
    random: Random,
    rounds: usize,
    /// What `a.plp` must hold.
    games: Vec<Game>,
    /// The games of `match.pgn`, and how many of them a follower has dealt with.
    played: Vec<Game>,
    followed: usize,
}

impl Keeper {
    fn new_game(&mut self, kinds: usize) -> Game {
        self.rounds += 1;
        let kind = self.random.below(kinds);
        Game { round: self.rounds, kind, has_comments: kind + 1 < KINDS.len(), is_renamed: false }
    }

    /// Writes a few games, each to a file of its own, and gives the files' names. One may be a copy of a stored game.
    fn new_files(&mut self) -> (Vec<Game>, String) {
        let mut games: Vec<_> = (0..=self.random.below(3)).map(|_| self.new_game(KINDS.len())).collect();
        let copied = self
            .games
            .get(self.random.below(2 * self.games.len() + 1))
            .filter(|game| game.kind < 2 && !game.is_renamed);
        games.extend(copied.map(|&game| Game { has_comments: true, ..game }));
        let names: Vec<_> = games.iter().map(|game| format!("{}.pgn", game.round)).collect();
        games.iter().zip(&names).for_each(|(game, name)| self.folder.write(name, game.text()));
        (games, names.join(" "))
    }

    /// The archive's own name, or a link to it.
    fn name(&mut self) -> &'static str {
        ["a.plp", "link.plp"][self.random.below(2)]
    }

    /// Moves what a command writes to `new.plp` into the archive's place.
    fn replace_by(&mut self, command: &str) {
        self.folder.shell(&format!("plypack {command} -o new.plp; mv new.plp a.plp")).ends(0, "");
    }

    fn follow(&mut self) {
        let notes = self.folder.names().into_iter().filter(|name| name.contains(".follow-"));
        let (notes, followed): (Vec<_>, _) =
            (notes.map(|name| (self.folder.read(&name), name)).collect(), self.followed);
        if !self.follow_to_the_end() && followed > 0 && self.random.below(3) == 0 {
            // As if it had been killed between its commit and its note.
            notes.iter().for_each(|(bytes, name)| self.folder.write(name, bytes));
            self.followed = followed;
        }
    }

    /// Gives whether the note had to be deleted.
    fn follow_to_the_end(&mut self) -> bool {
        for _ in 0..self.random.below(3) {
            let game = self.new_game(4);
            self.played.push(game);
        }
        self.folder.write("match.pgn", self.played.iter().map(|game| game.text()).collect::<String>());
        let (name, mut was_refused) = (self.name(), false);
        let (archive, file) = (self.folder.path(name), self.folder.path("match.pgn"));
        let open = || Follower::open(&archive, &file, &Options::default(), &Default::default());
        let mut follower = open().unwrap_or_else(|refusal| {
            // Many of these games differ only in their tags. The refusal says to delete the note then.
            assert!(refusal.to_string().contains("other tags"), "{refusal}");
            self.folder.shell("rm *.follow-*").ends(0, "");
            (self.followed, was_refused) = (0, true);
            open().unwrap()
        });
        while follower.poll().unwrap().is_some() {}

        let has = |game: &Game| self.games.iter().any(|stored| stored.round == game.round);
        let settled = self.played[..self.followed].iter().rposition(has).map_or(0, |last| last + 1);
        let added: Vec<_> = self.played[settled..].iter().filter(|game| !has(game)).copied().collect();
        self.games.extend(added);
        self.followed = self.played.len();
        was_refused
    }

    fn unique(&mut self) {
        let name = self.name();
        self.replace_by(&format!("cat {name} --unique"));
        let all = self.games.clone();
        let best = |round| {
            all.iter().enumerate().filter(|(_, game)| game.round == round).min_by_key(|(_, game)| !game.has_comments)
        };
        self.games = all
            .iter()
            .enumerate()
            .filter(|&(place, game)| best(game.round).unwrap().0 == place)
            .map(|(_, game)| *game)
            .collect();
    }

    /// Deletes or renames all copies of a game in place. A follower that has just run must not add it again, even if
    /// it was killed before it could note its games.
    fn edit(&mut self) {
        self.follow();
        let Some(&Game { round, .. }) = self.games.get(self.random.below(self.games.len().max(1))) else { return };
        let (name, deletes, repack) = (self.name(), self.random.below(2) == 0, ["", "--repack"][self.random.below(2)]);
        let change = if deletes { "--delete" } else { "--set White=Wren,_Al" };
        let before = self.folder.read("a.plp");
        for doubtful in ["Ruond!=0", "Variant!=Standard", "Round!=0"] {
            self.folder.run(&format!("edit {name} --where {doubtful} --delete")).ends(1, "nothing is changed");
        }
        assert!(self.folder.read("a.plp") == before);
        let force = if self.games.iter().all(|game| game.round == round) { "--force" } else { "" };
        self.folder.ok(&format!("edit {name} --where Round={round} {change} {repack} {force}"));
        self.games.retain(|game| !deletes || game.round != round);
        self.games.iter_mut().filter(|game| game.round == round).for_each(|game| game.is_renamed = true);
        let [archive, file] = ["a.plp", "match.pgn"].map(|name| self.folder.path(name));
        assert!(
            Follower::open(archive, file, &Options::default(), &Default::default()).unwrap().poll().unwrap().is_none()
        );
        self.followed = self.played.len();
        // From here on, the model knows the follower's games only by what the archive holds.
        if self.played.iter().any(|game| game.round == round) {
            self.folder.shell("rm match.pgn *.follow-*").ends(0, "");
            (self.played, self.followed) = (Vec::new(), 0);
        }
    }

    fn sort(&mut self) {
        let name = self.name();
        self.replace_by(&format!("cat {name} --sort -round"));
        self.games.sort_by_key(|game| std::cmp::Reverse(game.round));
    }

    fn split(&mut self) {
        self.folder.shell("rm -rf parts; plypack cat a.plp --split-by round -o 'parts/{}.plp'").ends(0, "");
        for game in &self.games {
            let copies = self.games.iter().filter(|other| other.round == game.round).count();
            assert_eq!(
                Archive::open(self.folder.path(&format!("parts/{}.plp", game.round))).unwrap().game_count(),
                copies as u64
            );
        }
    }

    fn kill_an_append(&mut self) {
        let name = self.name();
        let mut append =
            self.folder.command(&format!("append {name} -q -T1 --level fast")).stdin(Stdio::piped()).spawn().unwrap();
        let text = format!("1. a3 {{{}}} *\n\n", "doomed ".repeat(3000)).repeat([1, 400][self.random.below(2)]);
        append.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
        append.kill().unwrap();
        append.wait().unwrap();
    }

    fn step(&mut self, step: usize) {
        let name = self.name();
        match step {
            0 | 1 => {
                let (games, files) = self.new_files();
                self.folder.ok(&format!("append {name} {files}"));
                self.games.extend(games);
            }
            2 | 3 => self.follow(),
            4 => {
                let (games, files) = self.new_files();
                self.replace_by(&format!("cat {name} {files}"));
                self.games.extend(games);
            }
            5 => self.unique(),
            6 => {
                self.replace_by(&format!("cat {name} --strip comments"));
                self.games.iter_mut().for_each(|game| game.has_comments = false);
            }
            7 => {
                let level = ["fast", "default"][self.random.below(2)];
                self.replace_by(&format!("compress {name} --level {level}"));
            }
            8 => {
                // A repack leaves no unfinished append, in which a flipped bit would be lost on a repair.
                self.replace_by("compress a.plp");
                let mut bytes = self.folder.read("a.plp");
                let bit = self.random.below(bytes.len() * 8);
                bytes[bit / 8] ^= 1 << (bit % 8);
                self.folder.write("a.plp", bytes);
                self.replace_by(&format!("repair {name}"));
            }
            9 => drop(self.folder.ok(&format!("index {name}"))),
            10 => self.kill_an_append(),
            11 if self.games.len() > 1 => {
                let gone = 2 + self.random.below(self.games.len() - 1);
                let later = if gone < self.games.len() { format!(",{}-", gone + 1) } else { String::new() };
                self.replace_by(&format!("cat {name} --games 1-{}{later}", gone - 1));
                self.games.remove(gone - 1);
            }
            12 | 13 => self.edit(),
            14 => self.sort(),
            15 => self.split(),
            _ => {
                // Another archive takes its place. None of its games has the moves of a followed one.
                let game = Game { kind: 4, has_comments: true, ..self.new_game(1) };
                self.folder.feed(&format!("compress -f -o {name}"), game.text()).ends(0, "");
                self.games = vec![game];
            }
        }
    }

    fn check(&self, steps: &[usize]) {
        let archive = Archive::open(self.folder.path("a.plp")).unwrap();
        let found = archive.games(&Query::default().with_text()).map(Result::unwrap).map(|found| {
            let round: usize = str::from_utf8(&found.game.tag("Round").unwrap()).unwrap().parse().unwrap();
            let is_renamed = found.game.tag("White").unwrap().starts_with(b"Wren");
            (
                round,
                is_renamed,
                found.game.moves().len(),
                String::from_utf8(found.text.unwrap()).unwrap().contains("secret"),
            )
        });
        let expected =
            self.games.iter().map(|game| (game.round, game.is_renamed, KINDS[game.kind].1, game.has_comments));
        assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "steps {steps:?}");
        let by_moves =
            archive.count(&Query::default().filter("moves(e4)".parse::<plypack::Filter>().unwrap())).unwrap();
        assert_eq!(
            by_moves as usize,
            self.games.iter().filter(|game| [0, 2].contains(&game.kind)).count(),
            "steps {steps:?}"
        );
    }
}

#[test]
fn the_archive_holds_exactly_the_games_of_the_model() {
    for seed in 0..16 {
        let (folder, (games, played)) = (Folder::new(), Default::default());
        let mut keeper = Keeper { folder, random: Random(seed), rounds: 0, games, played, followed: 0 };
        keeper.folder.shell("plypack compress -o a.plp < /dev/null; ln -s a.plp link.plp").ends(0, "");
        let mut steps = Vec::new();
        for _ in 0..30 {
            let step = *steps.push_mut(keeper.random.below(17));
            keeper.step(step);
            keeper.check(&steps);
        }
    }
}
