fn search(u32: u32) -> u32 {
  var i = u32;
  loop {
    if i % 7 == 0 { return i; }
    i++;
  }
}

fn in_a_branch(i: u32) -> vec2f {
  if i > 1 { return vec2f(); } else { for (;;) { return vec2f(1); } }
}

fn dead_code(i: u32) -> u32 {
  return i;
  _ = i;
}

fn closed(i: u32) -> u32 {
  switch i {
    case 0: { return 1; }
    default: { if i > 1 { return 2; } else { return 3; } }
  }
}

fn no_result() {
  loop { return; }
}
