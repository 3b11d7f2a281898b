// The embedding macro tracks the files that it saw, but not one that is added later.
fn main() {
    println!("cargo::rerun-if-changed=public");
    println!("cargo::rerun-if-changed=bundle");
}
