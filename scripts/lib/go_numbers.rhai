// Arithmetic on Go's number literals.

// The literal plus `step`, written as the literal is; () for a size given to `make`.
fn stepped(node, step) {
    let is_integer = node.is_a("int_literal");
    if is_integer && is_size(node) { return; }
    let text = ();
    // What does not fit in 64 bits is left to Go, whose constants are exact.
    try { text = if is_integer { integer(node.text, step) } else { float(node.text, step) }; } catch {}
    if text == () { return `(${node} ${if step < 0 { "-" } else { "+" }} 1)`; }
    // `a--1` and `a<-1` would be read as other tokens.
    let follows_operator = text.starts_with("-") && node.role in ["right", "operand"];
    if follows_operator { `(${text})` } else { text }
}

fn integer(text, step) {
    text.remove("_");
    if text.len() == 1 || !text.starts_with("0") { return `${parse_int(text) + step}`; }
    let base = switch text[1].to_lower() { 'x' => 16, 'b' => 2, _ => 8 };
    let prefix = text.sub_string(0, if text[1] > '9' { 2 } else { 1 });
    let old = text.sub_string(prefix.len());
    let value = parse_int(old, base) + step;
    let digits = switch base { 16 => value.abs().to_hex(), 8 => value.abs().to_octal(), _ => value.abs().to_binary() };
    while digits.len() < old.len() { digits = "0" + digits; }
    if old != old.to_lower() { digits.make_upper(); }
    (if value < 0 { "-" } else { "" }) + prefix + digits
}

// () where rounding would show, as in 1.1 - 1, or would swallow the step.
fn float(text, step) {
    text.remove("_");
    let value = parse_float(text);
    let result = `${value + step}`;
    if value < 1e12 && result.len() < 16 { result }
}

// Whether it is part of the length or capacity of a new slice or map.
fn is_size(node) {
    let outer = node.parent;
    while outer.is_a("argument_list|binary_expression|unary_expression|parenthesized_expression|call_expression") {
        if outer.is_a("argument_list") && outer.previous.text == "make" {
            return outer.children[0].is_a("slice_type|map_type|type_identifier|identifier");
        }
        outer = outer.parent;
    }
    false
}
