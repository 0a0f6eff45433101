//! Finding the bytes that end a run of plain text in a string: a quote, a backslash or a control character.

/// Bit `i` is set for the first such byte of the block, and maybe for later ones.
#[cfg(target_feature = "sse2")]
#[inline(always)]
fn marks(block: &[u8; 16]) -> u32 {
    use safe_arch::{
        cmp_eq_mask_i8_m128i as equal, load_unaligned_m128i, min_u8_m128i, move_mask_i8_m128i,
        set_splat_i8_m128i,
    };
    let (bytes, all) = (load_unaligned_m128i(block), |byte: u8| set_splat_i8_m128i(byte as i8));
    // Flipping bit 1 puts the quote right after the control characters, so one comparison finds both.
    let flipped = bytes ^ all(2);
    move_mask_i8_m128i(equal(min_u8_m128i(flipped, all(0x20)), flipped) | equal(bytes, all(b'\\'))) as u32
}

#[cfg(not(target_feature = "sse2"))]
use marks_by_words as marks;

/// As the vector form, with a machine word for a vector.
#[cfg(any(test, not(target_feature = "sse2")))]
#[inline(always)]
fn marks_by_words(block: &[u8; 16]) -> u32 {
    const ONES: u128 = u128::MAX / 255;
    let word = u128::from_le_bytes(*block);
    let quote_or_control = (word ^ (ONES * 2)).wrapping_sub(ONES * 0x21);
    let backslash = (word ^ (ONES * u128::from(b'\\'))).wrapping_sub(ONES);
    let first = ((quote_or_control | backslash) & !word & (ONES << 7)).trailing_zeros() / 8;
    (1 << first) & 0xFFFF
}

/// The offset of the next such byte from `pos` on, or the length.
#[inline(always)]
pub(super) fn next_special(bytes: &[u8], pos: usize) -> usize {
    match super::chunk_at(bytes, pos).map(marks) {
        Some(marks @ 1..) => pos + marks.trailing_zeros() as usize,
        Some(0) => next_special_far(bytes, pos + 16),
        None => next_special_far(bytes, pos),
    }
}

#[inline(never)]
fn next_special_far(bytes: &[u8], pos: usize) -> usize {
    let mut rest = bytes.get(pos..).unwrap_or_default();
    while let Some((blocks, after)) = rest.split_first_chunk::<64>() {
        let all = blocks.as_chunks().0.iter().rev().fold(0, |all, block| all << 16 | u64::from(marks(block)));
        if all != 0 {
            return bytes.len() - rest.len() + all.trailing_zeros() as usize;
        }
        rest = after;
    }
    while let Some((block, after)) = rest.split_first_chunk() {
        if let marks @ 1.. = marks(block) {
            return bytes.len() - rest.len() + marks.trailing_zeros() as usize;
        }
        rest = after;
    }
    let index = rest.iter().position(|&byte| byte == b'"' || byte == b'\\' || byte < b' ');
    index.map_or(bytes.len(), |index| bytes.len() - rest.len() + index)
}

#[cfg(test)]
mod tests {
    use super::{marks, marks_by_words};

    #[test]
    fn both_forms_find_the_first_special_byte() {
        for (byte, at, filler) in (0..=u8::MAX)
            .flat_map(|byte| (0..16).flat_map(move |at| b" #]\xff".map(|filler| (byte, at, filler))))
        {
            let mut block = [filler; 16];
            block[at] = byte;
            let expected = if byte == b'"' || byte == b'\\' || byte < b' ' { at as u32 } else { 32 };
            assert_eq!([marks(&block), marks_by_words(&block)].map(u32::trailing_zeros), [expected; 2]);
        }
    }
}
