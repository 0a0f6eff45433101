//! These compare text; nothing is opened or fetched.

use contract_core::OnFail;
use contract_core::checks::{path_within, url_within};

#[test]
fn a_url_passes_only_on_an_allowed_scheme_host_and_port() {
    let allowed = ["example.com", "https://*.example.org", "http://app.test:8080"];
    for url in [
        "https://example.com",
        "HTTPS://Example.COM:443/a?b=@c#d",
        "https://a.b.example.org/",
        "http://app.test:8080/x",
    ] {
        assert_eq!(url_within(url, allowed), Ok(()), "{url}");
    }
    let outside = [
        "http://example.com/",
        "https://example.com:8443/",
        "https://example.com:65979/",
        "https://www.example.com/",
        "https://example.org/",
        "https://notexample.com/",
        "https://notexample.org/",
        "https://.example.org/",
        "https://example.com.other.test/",
        "https://example.com@other.test/",
        "https://user@example.com/",
        r"https://other.test\@example.com/",
        r"https://other.test\.example.org/",
        "https://other.test#.example.org",
        "https://other.test%2f.example.org/",
        "https://other.test;.example.org/",
        "https://exаmple.com/",
        "https://example.com\0.other.test/",
        " https://example.com/",
        "https://exam\tple.com/",
        "https:example.com",
        "https:///example.com",
        "//example.com/",
        "example.com",
        "javascript://example.com/%0Aalert(1)",
        "http://app.test/",
        "",
    ];
    for url in outside {
        assert_eq!(
            url_within(url, allowed).map_err(|objection| objection.on_fail()),
            Err(OnFail::Reject),
            "{url}"
        );
    }
    assert!(url_within("https://example.com/", [""; 0]).is_err());
}

#[test]
fn the_path_of_an_entry_is_enforced() {
    let within =
        |path: &str| url_within(format!("https://example.com{path}"), ["https://example.com/docs/"]).is_ok();
    assert_eq!(["/docs", "/docs/", "/docs/a..b?up=../.."].map(within), [true; 3]);
    let outside = [
        "",
        "/docs-old",
        "/docs/../key",
        "/docs/%2E%2e/key",
        "/docs/..%2Fkey",
        "/docs/..;/key",
        "/docs/%252e%252e/key",
    ];
    assert_eq!(outside.map(within), [false; 7]);
}

#[test]
fn a_malformed_entry_is_named_as_the_cause() {
    let objection = url_within("https://example.com/", ["example.com", "https://exa mple.com"]).unwrap_err();
    assert!(objection.to_string().contains("list of allowed URLs"));
}

#[test]
fn a_path_passes_only_under_its_root() {
    for path in ["a.txt", "./a//b/", "a..b/.hidden", "logs/10:00.txt", "/srv/data/a", "/srv/./data"] {
        assert_eq!(path_within(path, "/srv/data/"), Ok(()), "{path}");
    }
    let outside = [
        "..",
        "../data/a",
        "a/../../b",
        "a/.. /b",
        "/srv/data/../key",
        "/srv/data-old/a",
        "/srv",
        "/other",
        "//host/share",
        r"..\key",
        r"a\b",
        "C:/key",
        "C:key",
        "file:///other",
        "~/key",
        "a\0.txt",
        "a\nb",
        "%2e%2e/key",
        "a%2f..%2f..",
        "",
    ];
    for path in outside {
        assert_eq!(
            path_within(path, "/srv/data").map_err(|objection| objection.on_fail()),
            Err(OnFail::Reject),
            "{path}"
        );
    }
}

#[test]
fn under_a_relative_root_the_path_starts_with_it() {
    assert_eq!(
        ["docs/a", "./docs/a", "src/a", "docs2/a", "/docs/a"].map(|path| path_within(path, "./docs").is_ok()),
        [true, true, false, false, false]
    );
    for root in [".", ""] {
        assert_eq!(["a/b", "/a", "../a"].map(|path| path_within(path, root).is_ok()), [true, false, false]);
    }
}
