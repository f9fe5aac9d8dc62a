fn main() {
    // The scripts are embedded by a macro, which cannot tell Cargo that a file was added.
    println!("cargo::rerun-if-changed=scripts");
}
