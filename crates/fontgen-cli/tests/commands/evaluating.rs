//! `fontgen eval` and `fontgen mix`.

use crate::workspace::Workspace;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

const PICTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fontgen-eval/tests/vectors");
const EVAL: &str =
    "eval bundled --data fonts.pack --characters 4 --references 2 --draws 1 --adapt-steps 0 --no-vgg";

#[test]
fn eval_prints_tables_or_json_and_writes_a_report() {
    let workspace = Workspace::for_training();
    let tables = workspace.succeed(&format!("{EVAL} --no-classifiers --report pages/report.html"));
    assert!(
        tables.starts_with("Han: seen fonts, seen characters, 2 references (12 glyphs of 3 fonts, 1 draw)"),
        "{tables}"
    );
    assert!(tables.contains("| Nearest source") && tables.contains("LPIPS VGG is left out"), "{tables}");
    assert!(workspace.read("pages/report.html").starts_with(b"<!DOCTYPE html>"));

    let json: serde_json::Value =
        serde_json::from_str(&workspace.succeed(&format!("{EVAL} --no-classifiers --json"))).unwrap();
    let row = &json["tables"][0]["rows"][2];
    assert!(
        row["name"] == "bundled"
            && tables.contains(&format!("{:.3}", row["scores"]["l1"]["mean"].as_f64().unwrap()))
    );

    for (arguments, status, cause) in [
        (EVAL, 1, "needs more images"),
        (&format!("{EVAL} --report fonts.pack"), 1, "both an input and the output"),
        ("eval bundled", 2, "--data"),
        ("eval 0.woff2 --real 1.woff2 --draws 2", 2, "cannot be used with"),
        ("eval 0.woff2 2.woff2 --real 1.woff2", 1, "only one"),
        ("mix hand -o a.png", 2, "OTHER"),
        ("mix hand --between 江河湖 -o a.png", 2, "two characters"),
        ("mix hand --between 江河 -o a.png", 1, "LF-Font"),
    ] {
        let (found, printed, errors) = workspace.run(arguments);
        assert!(found == status && printed.is_empty() && errors.contains(cause), "{arguments}: {errors}");
    }
    assert_eq!(
        workspace.succeed("mix hand 1.woff2 --text 山河 --adapt-steps 0 -o a.png"),
        "a.png: 2 characters\n"
    );
}

/// The cache folder is set through the variable that Linux has for it.
#[cfg(target_os = "linux")]
#[test]
fn weights_are_downloaded_whole_and_once_or_else_named_as_missing() {
    let (workspace, server) = (Workspace::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let endpoint = format!("http://{}", server.local_addr().unwrap());
    let empty_file = b"\x02\0\0\0\0\0\0\0{}";
    let answers: [(&str, usize, &[u8]); 4] = [
        ("404 Not Found", 0, b""),
        ("200 OK", 99, empty_file),
        ("200 OK", 6, b"<html>"),
        ("200 OK", 10, empty_file),
    ];
    std::thread::spawn(move || {
        for ((status, length, body), mut stream) in answers.into_iter().zip(server.incoming().flatten()) {
            let request = Vec::from_iter(
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
            );
            assert_eq!(request[0], "GET /timm/vgg16.tv_in1k/resolve/main/model.safetensors HTTP/1.1");
            stream
                .write_all(
                    &[format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n").as_bytes(), body]
                        .concat(),
                )
                .unwrap();
        }
    });
    let run = || {
        let mut command = workspace.command("eval");
        command.args([format!("{PICTURES}/made"), "--real".into(), format!("{PICTURES}/real")]).env_clear();
        let output =
            command.env("HF_ENDPOINT", &endpoint).env("XDG_CACHE_HOME", workspace.0.path()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    for _ in 0..3 {
        let printed = run();
        assert!(
            printed.contains("| SSIM") && printed.contains("timm/vgg16.tv_in1k: cannot be downloaded"),
            "{printed}"
        );
    }
    // The last answer is a whole file, though not VGG-16. The server is gone by the second time.
    for _ in 0..2 {
        assert!(run().contains("fontgen/timm--vgg16.tv_in1k.safetensors: cannot be imported"));
    }
}
