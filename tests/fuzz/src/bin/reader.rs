#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    springroom_fuzz::fuzz_reader(bytes);
});
