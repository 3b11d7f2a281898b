// `sqlx::migrate!` embeds the folder, but cannot see that a file was added to it.
fn main() {
    println!("cargo::rerun-if-changed=migrations");
}
