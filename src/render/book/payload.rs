//! Keeps answers from being read by accident, or by a look at the page's source. It is no encryption: the page
//! has to check answers, so it can unscramble them. `book.js` is the other end.

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// In base 64 without padding: four bytes of seed, then the text under a stream from that seed. The seed is a
/// hash of the text, so the page also knows a puzzle by it.
pub fn scrambled(text: &str) -> String {
    // The hash is FNV-1a, and the stream is Marsaglia's xorshift, whose state must not be 0.
    let hash =
        text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let mut state = hash.max(1);
    let mut bytes = state.to_be_bytes().to_vec();
    for byte in text.bytes() {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        bytes.push(byte ^ state as u8);
    }
    let mut encoded = String::new();
    for chunk in bytes.chunks(3) {
        let bits =
            chunk.iter().zip([16, 8, 0]).fold(0, |bits, (&byte, shift)| bits | usize::from(byte) << shift);
        encoded.extend((0..=chunk.len()).map(|at| char::from(ALPHABET[bits >> (18 - 6 * at) & 63])));
    }
    encoded
}
