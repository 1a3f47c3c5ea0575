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

#[test]
fn the_lookahead_trainer_goes_on_where_it_stopped() {
    let (data, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("data"), tempfile::tempdir().unwrap());
    let train = |seed| {
        let (state, mut lines) = (folder.path().join("state"), Vec::new());
        plypack::train::lookahead_model(&data, 3, seed, &state, &mut |line| lines.push(line))
            .map(|model| (model, lines))
    };
    // The first run leaves the state of its last report but one.
    let [(whole, _), (resumed, lines)] = [1, 1].map(|seed| train(seed).unwrap());
    assert!(whole == resumed && lines[1].starts_with("going on from"), "{lines:?}");
    assert_eq!(whole.len(), std::fs::read(data.join("lookahead-1.bin")).unwrap().len());
    assert!(train(2).unwrap_err().to_string().contains("other games, epochs or seed"));
}

#[test]
fn the_network_for_numbers_learns() {
    let (data, mut lines) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("data"), Vec::new());
    let model = plypack::train::number_model(&data, 2, 1, &mut |line| lines.push(line)).unwrap();
    assert_eq!(model.len(), std::fs::read(data.join("numbers-1.bin")).unwrap().len());
    let bytes: Vec<u32> = lines.iter().map(|line| line.rsplit(' ').nth(1).unwrap().parse().unwrap()).collect();
    assert!(bytes[1] < bytes[0], "{lines:?}");
}
