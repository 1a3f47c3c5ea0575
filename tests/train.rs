//! The trainer runs on a few games, and learns from them.
#![cfg(feature = "train")]

use std::path::Path;

#[test]
fn a_few_games_give_models_of_the_right_shape() {
    let (data, mut lines) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("data"), Vec::new());
    let model = plypack::train::move_model(&data, 2, 1, &mut |line| lines.push(line)).unwrap();
    assert_eq!(model.len(), std::fs::read(data.join("moves-1.bin")).unwrap().len());
    let bits: f64 = lines.last().unwrap().split(' ').find_map(|word| word.parse().ok()).unwrap();
    assert!((2.0..4.3).contains(&bits), "{lines:?}");

    let (words, counts) = plypack::train::column_models(&data, &mut |_| ()).unwrap();
    assert!(String::from_utf8(words).unwrap().contains("1/2-1/2") && !counts.is_empty());
}
