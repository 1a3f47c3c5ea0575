//! Size against speed, as the geometric mean over the files.

use plotters::prelude::*;

use crate::{Result, Row, Run, TOOLS};

const FONT: &str = "sans-serif";
const OURS: RGBColor = RGBColor(30, 100, 190);
const OTHERS: RGBColor = RGBColor(110, 110, 110);

type Figure = fn(&Run) -> f64;

pub fn draw(rows: &[Row], path: &str) -> Result<()> {
    let mean = |tool: &str, of: Figure| {
        let logs = rows.iter().map(|row| Some((row.bytes / of(row.of(tool)?)).ln())).sum::<Option<f64>>()?;
        Some((logs / rows.len() as f64).exp())
    };
    let top = TOOLS.iter().filter_map(|(tool, ..)| mean(tool, |run| run.bytes)).fold(1.0, f64::max) * 1.15;
    let root = SVGBackend::new(path, (900, 380)).into_drawing_area();
    root.fill(&WHITE)?;
    let panels: [(_, Figure); 2] =
        [("Compressing", |run| run.compress_seconds), ("Restoring", |run| run.restore_seconds)];
    for (area, (title, seconds)) in root.split_evenly((1, 2)).iter().zip(panels) {
        let mut builder = ChartBuilder::on(area);
        builder.caption(title, (FONT, 20)).margin(14).x_label_area_size(44).y_label_area_size(48);
        let mut chart = builder.build_cartesian_2d((0.1..9000.0).log_scale(), 0.0..top)?;
        let plain = |value: &f64| value.to_string();
        let mut mesh = chart.configure_mesh();
        mesh.light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.08))
            .label_style((FONT, 15))
            .x_label_formatter(&plain)
            .y_label_formatter(&plain);
        mesh.x_desc("MB of PGN a second, one thread").y_desc("times smaller than the PGN").draw()?;
        for (tool, ..) in TOOLS {
            let Some((speed, ratio)) = mean(tool, seconds).zip(mean(tool, |run| run.bytes)) else { continue };
            let colour = if tool.starts_with("plypack") { OURS } else { OTHERS };
            // Names go below their dots, unless a neighbour is usually there.
            let place = match tool {
                "bzip2 -9" => (-26, -19),
                "xz -9e" => (2, -19),
                "zstd -19" => (9, -5),
                _ => (-24, 9),
            };
            let name = Text::new(tool, place, (FONT, 15).into_font().color(&colour));
            chart.draw_series([EmptyElement::at((speed / 1e6, ratio))
                + Circle::new((0, 0), 5, colour.filled())
                + name])?;
        }
    }
    Ok(root.present()?)
}
