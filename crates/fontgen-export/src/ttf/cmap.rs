//! The character map, in formats 4 and 12.
//!
//! Windows needs format 4, which is limited to 64 KB. `write-fonts` drops one that is too large, so
//! this builds it: compactly, and cut short as a last resort. Format 12 always has everything.

use std::collections::BTreeMap;
use write_fonts::tables::cmap::{Cmap, CmapSubtable, EncodingRecord, PlatformId, SequentialMapGroup};

/// In 16-bit words.
const FORMAT_4_ROOM: usize = (u16::MAX as usize - 16) / 2;
const SEGMENT_WORDS: usize = 4;

pub(crate) fn build(ids: &BTreeMap<char, u16>) -> Cmap {
    let mut runs: Vec<SequentialMapGroup> = Vec::new();
    for (code, glyph) in ids.iter().map(|(&character, &id)| (u32::from(character), u32::from(id))) {
        match runs.last_mut() {
            Some(run)
                if run.end_char_code + 1 == code
                    && run.start_glyph_id + code == glyph + run.start_char_code =>
            {
                run.end_char_code = code
            }
            _ => runs.push(SequentialMapGroup::new(code, code, glyph)),
        }
    }
    let (basic, full) = (format_4(&runs), CmapSubtable::format_12(0, runs));
    Cmap::new(vec![
        EncodingRecord::new(PlatformId::Unicode, 3, basic.clone()),
        EncodingRecord::new(PlatformId::Unicode, 4, full.clone()),
        EncodingRecord::new(PlatformId::Windows, 1, basic),
        EncodingRecord::new(PlatformId::Windows, 10, full),
    ])
}

/// Consecutive code points from `start`, with glyph 0 for each gap. A jump in the ids counts as a gap.
struct Segment {
    start: u16,
    glyphs: Vec<u16>,
    has_gaps: bool,
}

fn format_4(runs: &[SequentialMapGroup]) -> CmapSubtable {
    let (mut segments, mut words) = (Vec::<Segment>::new(), SEGMENT_WORDS);
    for run in runs.iter().filter(|run| run.start_char_code < 0xFFFF) {
        let (start, end) = (run.start_char_code as usize, run.end_char_code.min(0xFFFE) as usize);
        let glyphs = (0..=end - start).map(|offset| run.start_glyph_id as u16 + offset as u16);
        // A segment with gaps lists a glyph for each code point, and one without needs no list.
        let joining = segments.last().map_or(usize::MAX, |last| {
            end + 1 - usize::from(last.start) - if last.has_gaps { last.glyphs.len() } else { 0 }
        });
        words += joining.min(SEGMENT_WORDS);
        if words > FORMAT_4_ROOM {
            break;
        }
        match segments.last_mut().filter(|_| joining <= SEGMENT_WORDS) {
            Some(last) => {
                last.glyphs.resize(start - usize::from(last.start), 0);
                last.glyphs.extend(glyphs);
                last.has_gaps = true;
            }
            None => segments.push(Segment { start: start as u16, glyphs: glyphs.collect(), has_gaps: false }),
        }
    }
    segments.push(Segment { start: 0xFFFF, glyphs: vec![0], has_gaps: false });

    let (mut ends, mut starts, mut deltas, mut offsets, mut list) = (vec![], vec![], vec![], vec![], vec![]);
    for (index, Segment { start, glyphs, has_gaps }) in segments.iter().enumerate() {
        starts.push(*start);
        ends.push(start + (glyphs.len() - 1) as u16);
        deltas.push(if *has_gaps { 0 } else { glyphs[0].wrapping_sub(*start) as i16 });
        offsets.push(if *has_gaps { 2 * (segments.len() - index + list.len()) as u16 } else { 0 });
        if *has_gaps {
            list.extend(glyphs);
        }
    }
    CmapSubtable::format_4(0, ends, starts, deltas, offsets, list)
}
