//! Archives at an address, against a server on loopback.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::common::{Folder, Ran, ran, sample};

struct Request {
    /// From 0.
    number: usize,
    path: String,
    range: Option<Range<usize>>,
}

fn response(status: &str, headers: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

impl Request {
    fn read(number: usize, stream: &TcpStream) -> Self {
        let lines = BufReader::new(stream).lines().map(|line| line.unwrap().to_lowercase());
        let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let range = lines.iter().find_map(|line| line.strip_prefix("range: bytes=")?.split_once('-'));
        let range = range.map(|(first, last)| first.parse().unwrap()..last.parse::<usize>().unwrap() + 1);
        Self { number, path: lines[0].split(' ').nth(1).unwrap().to_owned(), range }
    }

    /// What a server with ranges answers.
    fn answer(&self, file: &[u8], headers: &str) -> Vec<u8> {
        let Range { start, end } = self.range.clone().unwrap();
        let end = end.min(file.len());
        let headers = format!("{headers}Content-Range: bytes {start}-{}/{}\r\n", end - 1, file.len());
        response("206 Partial Content", &headers, &file[start..end])
    }
}

/// Runs the command, with `@` for the address of a server. Also gives the size of each response.
fn run(folder: &Folder, arguments: &str, serve: impl Fn(&Request) -> Vec<u8> + Send + 'static) -> (Ran, Vec<usize>) {
    let (listener, sizes) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Vec::new())));
    let (address, log) = (format!("http://{}/games.pgn.plp", listener.local_addr().unwrap()), Arc::clone(&sizes));
    std::thread::spawn(move || {
        for (number, mut stream) in listener.incoming().flatten().enumerate() {
            let bytes = serve(&Request::read(number, &stream));
            log.lock().unwrap().push(bytes.len());
            _ = stream.write_all(&bytes);
        }
    });
    let mut command = folder.command(&arguments.replace('@', &address));
    command.env("PLYPACK_PATIENCE", "1");
    let ran = ran(command, Vec::new());
    (ran, sizes.lock().unwrap().clone())
}

/// With `a.plp` of five blocks.
fn folder() -> (Folder, Arc<[u8]>) {
    let folder = Folder::new();
    folder.write("a.pgn", sample().repeat(96));
    folder.ok("compress a.pgn --level fast -o a.plp");
    let archive = folder.read("a.plp").into();
    (folder, archive)
}

#[test]
fn each_command_answers_as_for_the_file() {
    let (folder, archive) = folder();
    for command in ["cat @ --where WhiteElo>=2000 --count", "tree @ --json", "info @ --json", "decompress @ -c"] {
        let expected = folder.ok(&command.replace('@', "a.plp")).out;
        for kind in [
            "ranges",
            "no ranges",
            "redirect",
            "drops",
            "signed",
            "busy",
            "one whole",
            "short",
            "encoded",
            "416",
            "mislabelled",
            "dots",
        ] {
            let archive = Arc::clone(&archive);
            let (ran, _) = run(&folder, command, move |request| match kind {
                "no ranges" => response("200 OK", "", &archive),
                "416" if request.range.is_some() => {
                    response("416 Range Not Satisfiable", "Content-Range: bytes */99\r\n", b"")
                }
                "416" => response("200 OK", "", &archive),
                "mislabelled" => request.answer(&archive, "Content-Encoding: UTF-8, aws-chunked\r\n"),
                "dots" if request.path != "/moved" => response("302 Found", "Location: a/.././moved\r\n", b""),
                "redirect" if request.path != "/moved" => response("302 Found", "Location: /moved\r\n", b""),
                "signed" => {
                    let range = request.range.clone().unwrap();
                    let target = format!("/signed?{}-{}", range.start, range.end);
                    match request.path.starts_with("/signed") {
                        true if request.path == target => request.answer(&archive, ""),
                        true => response("403 Forbidden", "", b""),
                        false => response("302 Found", &format!("Location: {target}\r\n"), b""),
                    }
                }
                "busy" if request.number % 2 == 0 => response("429 Too Many Requests", "Retry-After: 0\r\n", b""),
                "one whole" if request.number == 2 => response("200 OK", "", &archive),
                "short" => {
                    let range = request.range.clone().map(|range| range.start..range.end.min(range.start + 9000));
                    Request { range, path: String::new(), ..*request }.answer(&archive, "")
                }
                "encoded" => {
                    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
                    let (encoded, header) =
                        (gzip.write_all(&archive).and(gzip.finish()).unwrap(), "Content-Encoding: gzip\r\n");
                    if request.range.is_some() {
                        request.answer(&encoded, header)
                    } else {
                        response("200 OK", header, &encoded)
                    }
                }
                "drops" if request.number % 2 == 1 => {
                    request.answer(&archive, "").split_last_chunk::<1>().unwrap().0.to_vec()
                }
                _ => request.answer(&archive, ""),
            });
            assert!(ran.ends(0, "").out == expected, "{command} with {kind}");
        }
    }
    run(&folder, "decompress @", move |request| request.answer(&archive, "")).0.ends(0, "");
    assert!(folder.read("games.pgn") == folder.read("a.pgn"));
}

#[test]
fn one_game_takes_few_requests_and_one_block() {
    let (folder, archive) = folder();
    for command in ["cat @ --games 1", "cat @ --games 2500", "show @ --game 2500 --fen", "show @ --game last --fen"] {
        let served = Arc::clone(&archive);
        let (ran, sizes) = run(&folder, command, move |request| request.answer(&served, ""));
        assert_eq!(ran.ends(0, "").out, folder.ok(&command.replace('@', "a.plp")).out);
        assert!(sizes.len() <= 6 && sizes.iter().sum::<usize>() < archive.len() / 4 + 25_000, "{command}: {sizes:?}");
    }
}

#[test]
fn a_list_takes_only_the_heads_of_the_blocks() {
    let (folder, archive) = folder();
    let length = archive.len();
    let (ran, sizes) = run(&folder, "-l @", move |request| request.answer(&archive, ""));
    let local = folder.ok("-l a.plp");
    assert!(ran.text().contains(local.text().split_once(": ").unwrap().1.split(", moves").next().unwrap()));
    assert!(sizes.iter().sum::<usize>() < length / 4, "{sizes:?} of {length}");
}

#[test]
fn a_fault_of_the_server_is_not_called_damage() {
    let (folder, archive) = folder();
    // Of the same length, with another middle and another end.
    let mut other = archive.to_vec();
    other[1000..].iter_mut().for_each(|byte| *byte ^= 1);
    let other: Arc<[u8]> = other.into();
    for (kind, words) in [
        ("missing", "404"),
        ("silent", "connection was lost"),
        ("cut", "connection was lost"),
        ("cut without a length", "connection was lost"),
        ("new tag", "changed on the server"),
        ("new length", "changed on the server"),
        ("new bytes", "changed on the server"),
    ] {
        for command in ["cat @ --games 2500", "decompress @ -o out.pgn"] {
            let (archive, other) = (Arc::clone(&archive), Arc::clone(&other));
            let (ran, _) = run(&folder, command, move |request| match (kind, request.number > 1) {
                ("missing", _) => response("404 Not Found", "", b"no"),
                ("silent", true) => Vec::new(),
                ("cut", _) => response("200 OK", "", &archive)[..50_000].to_vec(),
                ("cut without a length", _) => [b"HTTP/1.0 200 OK\r\n\r\n", &archive[..50_000]].concat(),
                ("new tag", later) => request.answer(&archive, &format!("ETag: \"{later}\"\r\n")),
                ("new length", true) => request.answer(&archive.repeat(2), ""),
                ("new bytes", true) => request.answer(&other, ""),
                _ => request.answer(&archive, ""),
            });
            assert!(!ran.ends(1, words).said.contains("damage") && !folder.path("out.pgn").exists(), "{kind}");
        }
    }
}

#[test]
fn text_that_is_replaced_while_the_connection_is_down_is_not_spliced() {
    let old = sample().repeat(4);
    let new = old.to_ascii_lowercase();
    let (ran, _) = run(&Folder::new(), "compress @ -o a.plp", move |request| match request.number {
        0 | 1 => request.answer(&old, ""),
        2 => request.answer(&old, "")[..1000].to_vec(),
        _ => request.answer(&new, ""),
    });
    ran.ends(1, "changed on the server");
}

#[test]
fn a_download_waits_for_a_server_that_is_away_and_goes_on_where_it_was() {
    let (folder, archive) = folder();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (sender, starts) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let answer = |listener: &TcpListener, bytes: &dyn Fn(&Request) -> Vec<u8>| {
            let mut stream = listener.accept().unwrap().0;
            let request = Request::read(0, &stream);
            stream.write_all(&bytes(&request)).unwrap();
            request.range.unwrap()
        };
        let whole = |request: &Request| request.answer(&archive, "");
        let cut = |request: &Request| whole(request).into_iter().take(20_000).collect();
        let first = std::iter::repeat_with(|| answer(&listener, &cut)).find(|range| range.len() > 20_000).unwrap();
        drop(listener);
        std::thread::sleep(std::time::Duration::from_millis(1600));
        let listener = TcpListener::bind(address).unwrap();
        answer(&listener, &|_| response("503 Service Unavailable", "", b""));
        loop {
            let resumed = answer(&listener, &whole);
            _ = sender.send([first.start, resumed.start]);
        }
    });
    let ran = folder.run(&format!("decompress http://{address}/a.plp -c")).ends(0, "waiting for the server");
    assert!(ran.out == folder.read("a.pgn") && ran.said.matches("waiting").count() == 1);
    let [cut, resumed] = starts.recv().unwrap();
    assert!((cut + 19_000..cut + 20_000).contains(&resumed), "{cut}, {resumed}");
    // Where no server has ever answered, the address is taken to be wrong.
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    folder.run(&format!("cat http://{address}/a.plp")).ends(1, "the request failed");
}

#[test]
fn damage_and_a_foreign_file_are_named() {
    let (folder, archive) = folder();
    let mut damaged = archive.to_vec();
    damaged[5000..5100].fill(0);
    run(&folder, "cat @ --games 1", move |request| request.answer(&damaged, "")).0.ends(3, "damaged");
    run(&folder, "info @", |_| response("200 OK", "", b"<html>Sign in</html>")).0.ends(3, "not a plypack archive");
}

#[test]
fn a_tree_takes_a_few_small_ranges_of_the_index_beside_an_address() {
    let (folder, archive) = folder();
    let rare = folder.ok("cat a.plp --games 7 --format jsonl").json()[0]["fen"].as_str().unwrap().replace(' ', "_");
    folder.ok("index a.plp");
    let index: Arc<[u8]> = folder.read("a.plp.index").into();
    for (position, is_common) in [("--moves e4".to_owned(), true), (format!("--position {rare}"), false)] {
        let expected = folder.ok(&format!("tree a.pgn {position} --json")).out;
        for kind in ["index", "none", "page", "stale"] {
            let (archive, index) = (Arc::clone(&archive), Arc::clone(&index));
            let (ran, sizes) = run(&folder, &format!("tree @?key=1 {position} --json"), move |request| match kind {
                _ if request.path != "/games.pgn.plp.index?key=1" => request.answer(&archive, ""),
                "index" => request.answer(&index, ""),
                "none" => response("404 Not Found", "", b""),
                "page" => response("200 OK", "", b"<p>No such file"),
                _ => request.answer(b"plypack index 4\n", ""),
            });
            assert!(
                ran.out == expected && ran.said.contains("passed over") == (kind == "stale"),
                "{kind}: {}",
                ran.said
            );
            // Two of the requests open the archive.
            let is_cheap = sizes.len() <= 5 && sizes.iter().sum::<usize>() < 60_000;
            assert!(!is_common || is_cheap == (kind == "index"), "{kind}: {sizes:?}");
        }
    }
}
