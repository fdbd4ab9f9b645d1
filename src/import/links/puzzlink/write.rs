//! From the givens of a kind to its link.

use super::LONGEST_SIDE;
use super::borders::LinkBoard;
use super::parts::PartCodec;
use super::places::rows_of;
use super::read::{LinkFlaw, decode, head_values};
use crate::diagnostic::{Code, Fault, Span};
use crate::eval::{Eval, Valued};
use crate::file::In;
use crate::file::link_table::{LINK_HEAD, LinkTable};
use crate::import::links::export::{WrittenLink, cannot_carry};
use crate::value::{Sort, Value};

const ADDRESS: &str = "https://puzz.link/p?";

/// The value that `[link.write]` has under a name, or else the given of that name.
fn written<'p>(eval: &mut Eval<'p>, table: In<'p, LinkTable>, name: &str) -> Valued<Option<Value>> {
    match table.item.write.iter().find(|entry| &*entry.name == name) {
        Some(entry) => {
            eval.within(table.document, &[], |eval| eval.known(&entry.item, "a link's value")).map(Some)
        }
        None if LINK_HEAD.contains(&name) => Ok(None),
        None => eval.given_named(name).transpose(),
    }
}

fn board<'p>(eval: &mut Eval<'p>, table: In<'p, LinkTable>) -> Valued<LinkBoard> {
    let mut grid = None;
    for part in table.item.parts.iter().filter(|part| part.item.size.is_none()) {
        let value = written(eval, table, &part.name)?.filter(|value| value.sort() == Sort::Grid);
        grid = grid.or(value.as_ref().and_then(rows_of));
    }
    let mut side = |name: &str, of_grid: Option<usize>| -> Valued<usize> {
        let Some(side) = written(eval, table, name)?.or(of_grid.map(Value::from)) else {
            return Err(missing(table.span, name).into());
        };
        match side.as_i64().and_then(|side| usize::try_from(side).ok()) {
            Some(side @ 1..=LONGEST_SIDE) => Ok(side),
            _ => {
                let why = format!("the sides of its boards are from 1 to {LONGEST_SIDE}");
                Err(cannot_carry(Span::NONE, &format!("a {name} of {}", side.quoted()), why).into())
            }
        }
    };
    let height = side("height", grid.as_ref().map(Vec::len))?;
    let width = side("width", grid.as_ref().and_then(|rows| rows.first()).map(Vec::len))?;
    Ok(LinkBoard { height, width })
}

fn missing(span: Span, name: &str) -> Box<Fault> {
    Fault::new(Code::MissingKey, span, format!("[link] does not say how to write `{name}`"))
        .help(format!("add `write.{name} = \"...\"`"))
}

/// The link, and what it reads back as.
pub fn write<'p>(eval: &mut Eval<'p>, table: In<'p, LinkTable>) -> Valued<WrittenLink> {
    let board = board(eval, table)?;
    let genres = &table.item.genres;
    let genre = written(eval, table, "genre")?.map_or(genres[0].clone(), |genre| genre.to_string());
    let flags = written(eval, table, "flags")?.map_or(String::new(), |flags| flags.to_string());
    if !genres.contains(&genre) {
        let fault = Fault::new(
            Code::BadValue,
            table.span,
            format!("[link] writes the genre `{genre}`, but does not read it"),
        );
        return Err(fault.help("add it to `genre`").into());
    }
    let mut values = head_values(&genre, &flags, board);
    let mut text =
        format!("{flags}{}{}/{}/", if flags.is_empty() { "" } else { "/" }, board.width, board.height);
    let mut needed = text.len();
    for part in &table.item.parts {
        let codec = eval.within(table.document, &values, |eval| PartCodec::new(eval, &part.item, board))?;
        let mut value_of = |name: &str| -> Valued {
            written(eval, table, name)?.ok_or_else(|| missing(part.span, name).into())
        };
        let value = value_of(&part.name)?;
        let strays = part.item.strays.as_deref().map(value_of).transpose()?;
        codec.write(&value, strays.as_ref(), &mut text).map_err(|why| {
            let given = eval.program.data.get(&*part.name);
            cannot_carry(given.map_or(Span::NONE, |datum| datum.span), &format!("this `{}`", part.name), why)
        })?;
        if !codec.may_leave_out(&value) {
            needed = text.len();
        }
        values.push(value);
        values.extend(strays);
    }
    text.truncate(needed);
    if !text.ends_with(|c: char| c.is_ascii_alphanumeric()) {
        text.push('/');
    }
    match decode(eval, table, &genre, &text) {
        Ok(givens) => Ok(WrittenLink { link: format!("{ADDRESS}{genre}/{text}"), givens }),
        Err(LinkFlaw::InLink { message, .. }) => Err(cannot_carry(Span::NONE, "this puzzle", message).into()),
        Err(LinkFlaw::InKind(stop)) => Err(stop),
    }
}
