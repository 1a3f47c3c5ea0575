//! Finds each column's templates and what predicts it best, by trying the choices on its first games.

use rustc_hash::FxHashMap;

use super::decode::MOST_NUMBERS;
use super::predict::{Base, IdRule, Key, NumberRule};
use super::words;
use crate::bytes::compare::same;
use crate::bytes::wire;
use crate::codec::columnar::entropy::series::{Coder, Encoder};
use crate::codec::columnar::entropy::strings;
use crate::codec::columnar::templates::discover::Draft;
use crate::codec::columnar::templates::field::{Field, Kind};
use crate::codec::columnar::templates::template::{Templates, Value};

/// How many of a block's first games each candidate rule is tried on.
const SAMPLE: usize = 768;

#[derive(Default)]
pub(crate) struct NewColumn<'a> {
    pub(crate) name: &'a [u8],
    pub(crate) is_paired: bool,
    /// The templates that are plain values, borrowed from the text. A column with numbers has `own_templates` instead.
    templates: Vec<&'a [u8]>,
    own_templates: Vec<Vec<u8>>,
    pub(crate) ids: Vec<u32>,
    numbers: Vec<Vec<i64>>,
    /// For each ID, how many numbers its template has. Empty in a column without numbers.
    counts: Vec<usize>,
    /// The kind of each number in the first template that has it.
    kinds: Vec<Kind>,
}

impl<'a> NewColumn<'a> {
    /// A column in which each distinct value is a template without fields.
    pub(crate) fn of_texts(name: &'a [u8], is_paired: bool, values: impl Iterator<Item = Option<&'a [u8]>>) -> Self {
        let mut column = Self { name, is_paired, ..Self::default() };
        let mut known = FxHashMap::with_capacity_and_hasher(1024, Default::default());
        let mut last = (&b""[..], 0);
        let id = |value: Option<&'a [u8]>| {
            let Some(value) = value else { return 0 };
            if last.1 == 0 || value.len() != last.0.len() || !same(value, last.0) {
                last = (
                    value,
                    *known
                        .entry(value)
                        .or_insert_with(|| (column.templates.push(value), column.templates.len() as u32).1),
                );
            }
            last.1
        };
        column.ids = values.map(id).collect();
        column
    }

    pub(crate) fn of_numbers(numbers: Vec<i64>) -> Self {
        let own_templates = vec![Field::new(Kind::Number).to_bytes().to_vec()];
        Self {
            own_templates,
            ids: vec![1; numbers.len()],
            numbers: vec![numbers],
            counts: vec![0, 1],
            kinds: vec![Kind::Number],
            ..Self::default()
        }
    }

    /// Replaces the numbers in the column's values by fields, if that leaves few templates. Otherwise gives `None` and
    /// changes nothing.
    pub(crate) fn find_numbers(&mut self) -> Option<()> {
        let mut templates = Templates::default();
        let mut texts = Vec::<Vec<u8>>::new();
        let mut draft = Draft::default();
        let mut values = Vec::new();
        let mut by_id = vec![(0, [0; MOST_NUMBERS])];
        let mut last = 0;
        (self.templates.len() > 4).then_some(())?;
        for (done, &text) in self.templates.iter().enumerate() {
            (texts.len() <= 4 + done / 8 && !text.contains(&Field::MARKER)).then_some(())?;
            values.clear();
            if texts.is_empty() || templates.read(last, text, &mut values).is_none() {
                draft.clear();
                draft.add_fields(text, true, MOST_NUMBERS, &mut |_, _| 0);
                values.clone_from(&draft.values);
                last = match texts.iter().rposition(|known| *known == draft.template) {
                    Some(known) => known as u32,
                    None => (texts.len() < 250).then(|| templates.push(texts.push_mut(draft.template.clone())))??,
                };
            }
            by_id.push((
                last + 1,
                std::array::from_fn(
                    |field| if let Some(&Value::Number(_, number)) = values.get(field) { number } else { 0 },
                ),
            ));
        }
        let counts: Vec<usize> =
            [0].into_iter().chain((0..texts.len() as u32).map(|number| templates.fields(number).count())).collect();
        let most = counts.iter().copied().max()?;
        // Values with several numbers, such as time controls, are cheaper as whole templates unless they seldom repeat.
        (2 * texts.len() <= self.templates.len() && (most == 1 || 12 * self.templates.len() > self.ids.len()))
            .then_some(())?;
        self.numbers =
            (0..most).map(|field| self.ids.iter().map(|&id| by_id[id as usize].1[field]).collect()).collect();
        self.kinds = (0..most)
            .filter_map(|field| (0..texts.len() as u32).find_map(|number| templates.fields(number).nth(field)))
            .map(|field| field.kind)
            .collect();
        self.ids.iter_mut().for_each(|id| *id = by_id[*id as usize].0);
        self.templates = Vec::new();
        self.own_templates = texts;
        self.counts = counts;
        Some(())
    }

    fn len(&self) -> usize {
        self.templates.len() + self.own_templates.len()
    }

    fn key(&self) -> Key<'_> {
        Key { ids: &self.ids, is_paired: self.is_paired, bound: self.len() + 1 }
    }

    /// For each ID, its rank by frequency, with 1 for the most used. The ID 0 of an empty slot stays 0.
    fn ranks(&self) -> Vec<u32> {
        let mut uses = vec![0u32; self.len() + 1];
        let mut ranks = vec![0; self.len() + 1];
        self.ids.iter().for_each(|&id| uses[id as usize] += 1);
        let mut ids: Vec<usize> = (1..uses.len()).collect();
        ids.sort_by_key(|&id| std::cmp::Reverse(uses[id]));
        (1..).zip(ids).for_each(|(rank, id)| ranks[id] = rank);
        ranks
    }

    fn renumber(&mut self, ranks: &[u32]) {
        fn reorder<T: Default>(items: &mut [T], ranks: &[u32]) {
            let old: Vec<T> = items.iter_mut().map(std::mem::take).collect();
            old.into_iter().zip(&ranks[1..]).for_each(|(item, &rank)| items[rank as usize - 1] = item);
        }
        self.ids.iter_mut().for_each(|id| *id = ranks[*id as usize]);
        reorder(&mut self.templates, ranks);
        reorder(&mut self.own_templates, ranks);
        reorder(self.counts.get_mut(1..).unwrap_or_default(), ranks);
    }

    fn sample<T: Copy>(&self, values: &[T]) -> Vec<T> {
        values[..values.len().min(SAMPLE << usize::from(self.is_paired))].to_vec()
    }
}

fn cost(code: impl FnOnce(&mut Encoder)) -> u64 {
    let mut encoder = Encoder::default();
    code(&mut encoder);
    encoder.cost()
}

/// A coder that only counts the symbols other than 0, which are the wrong guesses.
struct Misses(usize);

impl Coder for Misses {
    #[inline(always)]
    fn code(&mut self, _: usize, value: u64) -> u64 {
        self.0 += usize::from(value != 0);
        value
    }
}

/// Codes a column's IDs by the cheapest rule. Gives the rule and the stream. The rule is the key (0 for none, 1 for a
/// key that all games share, or 2 plus the index of one of the `earlier` columns), and then 1 if IDs are coded by
/// distance.
fn encode_ids(columns: &mut [NewColumn], place: usize, earlier: &[usize]) -> ([usize; 2], Vec<u8>) {
    let column = &columns[place];
    if column.ids.iter().all(|&id| id == 1) {
        return ([0; 2], Vec::new());
    }
    let ranks = column.ranks();
    let is_paired = column.is_paired;
    let bound = column.len() + 1;
    let mut samples =
        [column.sample(&column.ids).iter().map(|&id| ranks[id as usize]).collect(), column.sample(&column.ids)];
    fn rule<'c>(columns: &'c [NewColumn], [key, by_distance]: [usize; 2]) -> IdRule<'c> {
        let same_for_all = (key == 1).then_some(Key { ids: &[], is_paired: false, bound: 1 });
        IdRule { key: key.checked_sub(2).map(|key| columns[key].key()).or(same_for_all), by_distance: by_distance == 1 }
    }
    let misses = |&key: &usize| {
        let mut misses = Misses(0);
        rule(columns, [key, 0]).code(&mut misses, &mut samples[0], is_paired, bound);
        misses.0
    };
    let key = earlier
        .iter()
        .filter(|&&key| columns[key].len() > 1)
        .map(|key| key + 2)
        .chain([1])
        .min_by_key(misses)
        .unwrap_or(1);
    // The ranks are known from all slots, so in a sample many values that come only once seem cheaper than they are.
    let choices = [[0, 0], [key, 0], [0, 1], [key, 1]]
        .into_iter()
        .filter(|&[_, by_distance]| by_distance == 1 || 2 * bound < column.ids.len() || bound < 64);
    let choices = choices.filter(|&[_, by_distance]| by_distance == 0 || bound > 16);
    let best = choices
        .min_by_key(|&choice| {
            cost(|coder| rule(columns, choice).code(coder, &mut samples[choice[1]], is_paired, bound))
        })
        .unwrap_or_default();
    if best[1] == 0 {
        columns[place].renumber(&ranks);
    }
    let mut encoder = Encoder::default();
    let mut ids = std::mem::take(&mut columns[place].ids);
    rule(columns, best).code(&mut encoder, &mut ids, is_paired, bound);
    columns[place].ids = ids;
    (best, encoder.finish())
}

/// Codes the numbers of one field of a column, perhaps predicted from one of the `earlier` fields. Gives the rule, as
/// `[base, key, other, category]`, and the stream.
fn encode_numbers(columns: &[NewColumn], place: usize, field: usize, earlier: &[[usize; 2]]) -> ([usize; 4], Vec<u8>) {
    let column = &columns[place];
    let named = |name: &[u8], is_paired| {
        columns.iter().position(|other| other.name == name && other.is_paired == is_paired).map(|place| place + 1)
    };
    let code = |[base, key, other, category]: [usize; 4], coder: &mut Encoder, numbers: &mut [i64]| {
        let others =
            other.checked_sub(1).map_or(&[][..], |other| &columns[other / MOST_NUMBERS].numbers[other % MOST_NUMBERS]);
        let base = [Base::Zero, Base::Last, Base::Opposite, Base::Beside(others)]
            .get(base)
            .copied()
            .unwrap_or_else(|| Base::Remembered(columns[key - 1].key(), others));
        let categories = category.checked_sub(1).map_or(&[][..], |category| &columns[category].ids);
        NumberRule { base, categories }
            .code(coder, numbers, column.is_paired, |slot| column.counts[column.ids[slot] as usize] > field);
    };
    let is_like = |&&[other, its_field]: &&[usize; 2]| {
        columns[other].is_paired == column.is_paired && columns[other].kinds[its_field] == column.kinds[field]
    };
    let others = earlier.iter().filter(is_like).take(6).map(|[other, field]| 1 + other * MOST_NUMBERS + field);
    let players = named(b"", true);
    let result = named(b"Result", false).unwrap_or(0);
    let mut choices = vec![[0; 4], [1, 0, 0, 0]];
    match players.filter(|_| column.is_paired) {
        Some(players) => {
            choices.extend(others.chain([0]).map(|other| [4, players, other, 0]).chain([[2, 0, 0, result]]))
        }
        None => choices.extend(others.map(|other| [3, 0, other, 0])),
    }
    let mut sample = column.sample(&column.numbers[field]);
    let best =
        choices.into_iter().min_by_key(|&choice| cost(|coder| code(choice, coder, &mut sample))).unwrap_or_default();
    let mut encoder = Encoder::default();
    code(best, &mut encoder, &mut column.numbers[field].clone());
    (best, encoder.finish())
}

/// Encodes all columns into one stream. Also gives how many of its bytes are the packed text of templates.
pub(crate) fn encode(mut columns: Vec<NewColumn>, effort: strings::Effort) -> (Vec<u8>, usize) {
    let mut heads: Vec<Vec<usize>> = columns.iter().map(|column| vec![column.is_paired.into(), column.len()]).collect();
    let mut streams: Vec<Vec<Vec<u8>>> = vec![Vec::new(); columns.len()];
    // A column with many values tells more about one with few than the other way round.
    let mut order: Vec<usize> = (0..columns.len()).collect();
    order.sort_by_key(|&place| (std::cmp::Reverse(columns[place].len()), columns[place].name.is_empty()));
    for (done, &place) in order.iter().enumerate() {
        let (rule, stream) = encode_ids(&mut columns, place, &order[..done]);
        heads[place].extend(rule);
        streams[place].push(stream);
    }
    // Small numbers first, so that a rating can be predicted from the last change.
    let size = |column: &NewColumn| {
        column.numbers.first().map(|numbers| column.sample(numbers).iter().map(|number| number.unsigned_abs()).max())
    };
    order.sort_by_cached_key(|&place| (columns[place].is_paired.then(|| size(&columns[place])), place));
    let numbers: Vec<[usize; 2]> =
        order.iter().flat_map(|&place| (0..columns[place].numbers.len()).map(move |field| [place, field])).collect();
    for (done, &[place, field]) in numbers.iter().enumerate() {
        let (rule, stream) = encode_numbers(&columns, place, field, &numbers[..done]);
        heads[place].extend(rule);
        streams[place].push(stream);
    }
    let mut text_bytes = 0;
    let join = |((column, head), streams): ((&NewColumn, Vec<usize>), Vec<Vec<u8>>)| {
        let mut numbers = Vec::new();
        let mut words = Encoder::default();
        let mut text = Vec::new();
        let mut any_word = false;
        head.into_iter().for_each(|number| wire::put(number as u64, &mut numbers));
        for template in column.templates.iter().copied().chain(column.own_templates.iter().map(Vec::as_slice)) {
            // The list of common values has no players, and for two templates or fewer a series of word numbers costs
            // more than their text.
            if words.code(0, if column.len() > 2 && !column.name.is_empty() { words::number_of(template) } else { 0 })
                == 0
            {
                text.extend_from_slice(template);
                text.push(0);
            } else {
                any_word = true;
            }
        }
        let words = if any_word { words.finish() } else { Vec::new() };
        let text = strings::pack(&text, effort);
        text_bytes += text.len();
        wire::join(&[vec![column.name.to_vec(), numbers, words, text], streams].concat())
    };
    (wire::join(&columns.iter().zip(heads).zip(streams).map(join).collect::<Vec<_>>()), text_bytes)
}
