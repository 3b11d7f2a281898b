//! Springroom's browser client: the plain ES modules under `public/`, embedded.
//!
//! This crate is a piece of the `springroom` server, and has no stable interface of its own.

use std::borrow::Cow;

#[derive(rust_embed::Embed)]
#[folder = "public/"]
struct Files;

pub struct File {
    pub data: Cow<'static, [u8]>,
    pub media_type: String,
    /// Changes whenever `data` does.
    pub hash: [u8; 32],
}

/// The file at `path` under `public/`, as browsers get it. A debug build reads it from disk each time.
pub fn get(path: &str) -> Option<File> {
    // Type declarations are for the type checker alone.
    let file = Files::get(path).filter(|_| !path.ends_with(".d.ts"))?;
    let (media_type, hash) = (file.metadata.mimetype().to_owned(), file.metadata.sha256_hash());
    let code = str::from_utf8(&file.data).ok().filter(|_| path.ends_with(".js") || path.ends_with(".css"));
    let data = code.map(|code| minify(code).into_bytes().into());
    Some(File { data: data.unwrap_or(file.data), media_type, hash })
}

/// Drops indentation and type casts, and blanks the comments that have their lines to themselves. Line numbers stay as
/// in the source.
/// It goes by lines and does not parse, so no string or template literal in the client may span lines.
fn minify(code: &str) -> String {
    let (mut kept, mut rest) = (String::with_capacity(code.len()), code);
    while !rest.is_empty() {
        let line_end = |from: usize| rest[from..].find('\n').map_or(rest.len(), |end| from + end + 1);
        let line = rest[..line_end(0)].trim_start();
        let block_end = || rest.find("*/").map(|end| end + 2).filter(|&end| rest[end..line_end(end)].trim().is_empty());
        let comment_end = match line.get(..2) {
            Some("//") => Some(line_end(0)),
            Some("/*") => block_end().map(line_end),
            _ => None,
        };
        let (taken, left) = rest.split_at(comment_end.unwrap_or_else(|| line_end(0)));
        let taken = taken.trim_start_matches(' ');
        match comment_end {
            Some(_) => kept.extend(taken.matches('\n')),
            None => push_without_casts(&mut kept, taken),
        }
        rest = left;
    }
    kept
}

fn push_without_casts(kept: &mut String, mut line: &str) {
    while let Some((before, cast)) = line.split_once("/** @type {") {
        let Some((_, after)) = cast.split_once("} */ ") else { break };
        kept.push_str(before);
        line = after;
    }
    kept.push_str(line);
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_indentation_casts_and_whole_line_comments_go_and_lines_keep_their_numbers() {
        let code = "  // why\n/**\n * @param {number} a\n */\n    f(\"//\"); // kept\n/** @type {T} */ (x).y();\n/* one */\nlast";
        assert_eq!(super::minify(code), "\n\n\n\nf(\"//\"); // kept\n(x).y();\n\nlast");
    }
}
