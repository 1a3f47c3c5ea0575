//! How format 2 stores a block's streams: each has a numeric tag, so that new streams can be added, and the ID of its
//! predictor.

use super::streams::{STREAMS, Stream, Streams};
use crate::bytes::wire;
use crate::codec::adaptive::entropy::Predictor;
use crate::error::{Error, Result};

/// The predictors, by their IDs. Streams that need no predictor have ID 0.
const PREDICTORS: [Predictor; 3] = [Predictor::Mixed, Predictor::Unmixed, Predictor::Tables];
/// A tag is twice a stream's number, plus this if a reader that does not know it may skip it.
const OPTIONAL: u64 = 1;

/// Writes each stream as its tag, its predictor's ID, its length and its bytes. An empty stream is left out if that ID
/// is 0.
pub(crate) fn join(streams: &[Vec<u8>; STREAMS], predictor: Predictor) -> Vec<u8> {
    let id = PREDICTORS.iter().position(|&known| known == predictor).unwrap_or(0);
    let mut data = Vec::new();
    for (stream, bytes) in Stream::ALL.into_iter().zip(streams) {
        let model = if stream.is_predicted() { id } else { 0 };
        if !bytes.is_empty() || model > 0 {
            [2 * stream as usize, model, bytes.len()]
                .into_iter()
                .for_each(|number| wire::put(number as u64, &mut data));
            data.extend_from_slice(bytes);
        }
    }
    data
}

pub(crate) fn split(mut data: &[u8]) -> Result<Option<Streams<'_>>> {
    let mut streams = Streams::default();
    while !data.is_empty() {
        let mut next = || {
            let tag = wire::take(&mut data)?;
            let model = wire::take(&mut data)?;
            let length = wire::take(&mut data)?;
            Some((tag, model, data.split_off(..usize::try_from(length).ok()?)?))
        };
        let Some((tag, model, bytes)) = next() else { return Ok(None) };
        let stream = Stream::ALL.into_iter().find(|&stream| stream as u64 == tag / 2);
        let predictor =
            (0..).zip(PREDICTORS).find(|&(id, _)| id == model && (id == 0 || stream.is_some_and(Stream::is_predicted)));
        match (stream, predictor) {
            (Some(stream), Some((_, predictor))) => streams[stream as usize] = (predictor, bytes),
            (Some(_), None) => return Err(Error::Newer(format!("column model {model}"))),
            (None, _) if tag & OPTIONAL != 0 => {}
            (None, _) => return Err(Error::Newer(format!("stream {}", tag / 2))),
        }
    }
    Ok(Some(streams))
}
