fn search(u32: u32) -> u32 {
  var i = u32;
  if true {
    loop {
      if i % 7 == 0 {
        return i;
      }
      i++;
    }
  }
  return search_result();
}

alias search_result = u32;

fn in_a_branch(i: u32) -> vec2f {
  if true {
    if i > 1 {
      return vec2f();
    } else {
      for (; ; ) {
        return vec2f(1);
      }
    }
  }
  return in_a_branch_result();
}

alias in_a_branch_result = vec2f;

fn dead_code(i: u32) -> u32 {
  return i;
  if true {
    _ = i;
  }
  return dead_code_result();
}

alias dead_code_result = u32;

fn closed(i: u32) -> u32 {
  switch i {
    case 0: {
      return 1;
    }
    default: {
      if i > 1 {
        return 2;
      } else {
        return 3;
      }
    }
  }
}

fn no_result() {
  loop {
    return;
  }
}
