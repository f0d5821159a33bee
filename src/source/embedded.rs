//! Code inside other files: the scripts of a page or component, and the cells of a notebook.

use serde_json::Value;

/// The scripts of an HTML, Vue, Svelte or Astro file, each on the lines where it stands.
/// A script that is loaded from another site reads as an import.
pub fn scripts(page: &str) -> String {
    let mut code = String::new();
    let blank = |code: &mut String, skipped: &str| code.extend(skipped.matches('\n'));
    let mut rest = page;
    if let Some((front, after)) = page
        .strip_prefix("---")
        .and_then(|after| after.split_once("\n---"))
    {
        code.push_str(front);
        code.push('\n');
        rest = after;
    }
    while let Some(start) = rest.find('<') {
        blank(&mut code, &rest[..start]);
        rest = &rest[start..];
        let ending = if rest.starts_with("<!--") {
            "-->"
        } else if rest.starts_with("<script") {
            "</script"
        } else {
            "<"
        };
        let (element, after) = rest[1..]
            .find(ending)
            .map_or((rest, ""), |end| rest.split_at(end + 1));
        rest = after;
        match element
            .strip_prefix("<script")
            .and_then(|script| script.split_once('>'))
        {
            Some((attributes, body))
                if !attributes.contains("json") && !attributes.contains("text/template") =>
            {
                let address = attributes
                    .split(['"', '\''])
                    .find(|value| value.starts_with("http"));
                code.extend(address.map(|address| format!("import \"{address}\";")));
                blank(&mut code, attributes);
                code.push_str(body);
                code.push(';');
            }
            _ => blank(&mut code, element),
        }
    }
    code
}

/// A notebook's code cells, one after another. `None` if it is not a notebook.
pub fn cells(notebook: &str) -> Option<String> {
    let notebook: Value = serde_json::from_str(notebook).ok()?;
    let code = notebook["cells"]
        .as_array()?
        .iter()
        .filter(|cell| cell["cell_type"] == "code");
    Some(code.map(|cell| cell_source(cell) + "\n").collect())
}

pub fn cell_source(cell: &Value) -> String {
    match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().unwrap_or("").to_owned(),
    }
}

/// Parts a notebook's code into Python and the shell lines that start with `!` or `%`.
pub fn split_magics(code: &str) -> (String, String) {
    let (mut python, mut shell) = (String::new(), String::new());
    for line in code.lines() {
        match line.trim_start().strip_prefix(['!', '%']) {
            Some(command) if line.contains('!') || line.contains(" install ") => {
                shell.push_str(command)
            }
            Some(_) => {}
            None => python.push_str(line),
        }
        python.push('\n');
        shell.push('\n');
    }
    (python, shell)
}

/// The Ruby between the tags of an ERB template, on the lines where it stands.
pub fn template_code(template: &str) -> String {
    let mut code = String::new();
    for (index, piece) in template.split("<%").enumerate() {
        let (tag, prose) = piece
            .split_once("%>")
            .filter(|_| index > 0)
            .unwrap_or(("", piece));
        match tag.starts_with(['#', '%']) {
            true => code.extend(tag.matches('\n')),
            false => code.extend([tag.trim_start_matches(['=', '-']), ";"]),
        }
        code.extend(prose.matches('\n'));
    }
    code
}
