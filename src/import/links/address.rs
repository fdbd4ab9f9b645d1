//! Finds links in a text, and tells which site's puzzle one holds.

/// Where a link's puzzle is written, and how.
pub enum LinkContent<'a> {
    /// puzz.link, pzv.jp, or any other copy of pzpr.
    Pzpr(PzprQuery<'a>),
    /// The compressed JSON of f-puzzles, which SudokuPad takes too.
    FPuzzles(&'a str),
    /// A link to a puzzle, but not one that can be decoded here.
    Unreadable { what: String, help: &'static str },
}

#[derive(Clone, Copy)]
pub struct PzprQuery<'a> {
    pub genre: &'a str,
    /// The flags, the size and the parts.
    pub rest: &'a str,
}

/// Hosts whose links are taken without `https://` too.
const PZPR_HOSTS: [&str; 5] = ["puzz.link", "pzv.jp", "pzprxs.vercel.app", "pzplus.tck.mn", "kanpen.net"];
const SUDOKUPAD_HOSTS: [&str; 3] = ["sudokupad.app", "sudokupad.svencodes.com", "crackingthecryptic.com"];
const FPUZZLES_HOST: &str = "f-puzzles.com";
const SHORTENERS: [&str; 7] = ["tinyurl.com", "bit.ly", "t.co", "is.gd", "goo.gl", "git.io", "ow.ly"];

const SHORT_LINK_HELP: &str = "Gordian never goes online; open it in a browser, and copy the long link";

fn without_scheme(link: &str) -> Option<&str> {
    let (scheme, rest) = link.split_once("://")?;
    (scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")).then_some(rest)
}

/// The host, and what follows it.
fn host_and_path(link: &str) -> (&str, &str) {
    let link = without_scheme(link).unwrap_or(link);
    link.split_at(link.find(['/', '?']).unwrap_or(link.len()))
}

fn is_among(host: &str, domains: &[&str]) -> bool {
    let host = host.to_ascii_lowercase();
    let front = |domain: &str| host.strip_suffix(domain).is_some_and(|it| it.is_empty() || it.ends_with('.'));
    domains.iter().copied().any(front)
}

/// Whether a text is a link, and so no path.
pub fn is_link(text: &str) -> bool {
    let text = text.trim();
    let (host, path) = host_and_path(text);
    let is_known = |hosts: &&[&str]| is_among(host, hosts);
    without_scheme(text).is_some()
        || path.len() > 1
            && [&PZPR_HOSTS[..], &SUDOKUPAD_HOSTS, &[FPUZZLES_HOST], &SHORTENERS].iter().any(is_known)
}

/// The links on a line, without the quotes, brackets and commas of the text around them.
pub fn all_in(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || "\"'`<>()[],;|".contains(c)).filter(|word| is_link(word))
}

pub fn site(link: &str) -> Option<LinkContent<'_>> {
    let (host, path) = host_and_path(link);
    let unreadable = |what: &str, help| Some(LinkContent::Unreadable { what: what.into(), help });
    if is_among(host, &[FPUZZLES_HOST]) {
        return match parameter(path, "load") {
            Some(packed) => Some(LinkContent::FPuzzles(packed)),
            None => parameter(path, "id").and_then(|_| short_link("f-puzzles")),
        };
    }
    if is_among(host, &SUDOKUPAD_HOSTS) {
        return sudokupad(path);
    }
    if is_among(host, &SHORTENERS) {
        return short_link(host);
    }
    if is_among(host, &["sudokumaker.app"]) {
        let help = "Gordian reads the links of f-puzzles, and those of SudokuPad that start with `fpuzzles`";
        return unreadable("this is a link of Sudoku Maker, which Gordian cannot read", help);
    }
    if path.contains("penpa") && (path.contains("&p=") || path.contains("?p=")) {
        let help =
            "a Penpa+ link is a drawing that names no rules; `gordian new KIND` prints a file to fill in";
        return unreadable("this is a link of Penpa+, which Gordian cannot read", help);
    }
    pzpr(host, path)
}

fn short_link(site: &str) -> Option<LinkContent<'static>> {
    let what = format!("this is a short link, whose puzzle lies on the server of {site}");
    Some(LinkContent::Unreadable { what, help: SHORT_LINK_HELP })
}

/// The value after `name=` in a query.
fn parameter<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let (_, query) = path.split_once('?')?;
    query.split(['&', '#']).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}

fn sudokupad(path: &str) -> Option<LinkContent<'_>> {
    let id = parameter(path, "puzzleid").unwrap_or_else(|| {
        let path = path.split(['?', '#']).next().unwrap_or(path).trim_start_matches('/');
        ["sudoku/", "puzzle/"].iter().find_map(|folder| path.strip_prefix(folder)).unwrap_or(path)
    });
    // The names that setters give their short links may start like a format.
    let is_long = id.len() > 40;
    match id.strip_prefix("fpuzzles").or(id.strip_prefix("fpuz")) {
        Some(packed) if is_long || packed.starts_with("N4") => Some(LinkContent::FPuzzles(packed)),
        _ if is_long && ["scl", "ctc", "scf"].iter().any(|format| id.starts_with(format)) => {
            Some(LinkContent::Unreadable {
                what: format!(
                    "this SudokuPad link is in the format `{}`, which holds a drawing and names no constraints",
                    &id[..3]
                ),
                help: "ask for its f-puzzles link, or fill in the file that `gordian new variant-sudoku` prints",
            })
        }
        _ if id.is_empty() => None,
        _ => short_link("SudokuPad"),
    }
}

/// Anyone may host pzpr, so a link is told by its shape: `?genre/width/height/...`.
fn pzpr<'a>(host: &str, path: &'a str) -> Option<LinkContent<'a>> {
    let (page, mut query) = path.split_once('?')?;
    let old_form = |form: &str| {
        let help = "open it on puzz.link, and copy the link from File > Export URL";
        Some(LinkContent::Unreadable {
            what: format!("this link is in {form}, which Gordian cannot read"),
            help,
        })
    };
    let page_name = page.rsplit('/').next().unwrap_or(page).trim_end_matches(".html");
    if is_among(host, &["kanpen.net", "geocities.jp", "geocities.co.jp"]) {
        return match query.strip_prefix("pzpr=") {
            Some(rest) => Some(LinkContent::Pzpr(PzprQuery { genre: page_name, rest })),
            None => old_form("the form of the Kanpen and Heyawake applets"),
        };
    }
    if is_among(host, &["indi.s58.xrea.com"]) {
        let (folders, _) = page.split_once("/sa/").or(page.split_once("/sc/"))?;
        return Some(LinkContent::Pzpr(PzprQuery { genre: folders.trim_start_matches('/'), rest: query }));
    }
    // Settings such as `type=editor&` may stand before the genre.
    while let Some((_, rest)) = query.split_once('&').filter(|(it, _)| it.contains('=') && !it.contains('/'))
    {
        query = rest;
    }
    let (genre, rest) = match query.find(['/', '%']) {
        Some(end) => (&query[..end], query[end..].strip_prefix('/').unwrap_or(&query[end..])),
        None => (query, &query[query.len()..]),
    };
    if genre.starts_with("pzprv") || genre.starts_with("v:") {
        return old_form("the form of a saved pzprv3 file");
    }
    let is_word = !genre.is_empty() && genre.chars().all(|c| c.is_ascii_alphanumeric() || "_-+".contains(c));
    let has_size = rest.split('/').take(3).any(|field| field.parse::<u32>().is_ok());
    let genre = ["_edit", "_play"].iter().find_map(|mode| genre.strip_suffix(mode)).unwrap_or(genre);
    (is_word && (has_size || is_among(host, &PZPR_HOSTS)))
        .then_some(LinkContent::Pzpr(PzprQuery { genre, rest }))
}

/// A text with each `%2F` and the like replaced by its character. Only ASCII occurs in puzzles.
pub fn unescaped(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut plain = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let digits = piece.get(..2).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()).filter(u8::is_ascii) {
            Some(byte) => plain.extend([byte.into()].into_iter().chain(piece[2..].chars())),
            None => plain.extend(['%'].into_iter().chain(piece.chars())),
        }
    }
    plain
}
