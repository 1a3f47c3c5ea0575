//! The picture of `plypack bench --svg`: for each file, bits per ply by codec and by move number.

use std::io;

use crate::measure::Measurement;
use plotters::coord::Shift;
use plotters::prelude::*;

const WIDTH: u32 = 900;
const ROW_HEIGHT: u32 = 340;
const COLOURS: [RGBColor; 5] = [
    RGBColor(150, 150, 150),
    RGBColor(230, 140, 30),
    RGBColor(30, 100, 190),
    RGBColor(130, 70, 170),
    RGBColor(40, 150, 90),
];
const FONT: &str = "sans-serif";

pub fn draw(files: &[(String, Measurement)]) -> io::Result<String> {
    let mut svg = String::new();
    let root = SVGBackend::with_string(&mut svg, (WIDTH, ROW_HEIGHT * files.len() as u32)).into_drawing_area();
    root.fill(&WHITE).map_err(io::Error::other)?;
    for (area, (name, measurement)) in root.split_evenly((files.len(), 1)).iter().zip(files) {
        draw_file(area, name, measurement).map_err(io::Error::other)?;
    }
    root.present().map_err(io::Error::other)?;
    drop(root);
    Ok(svg)
}

fn draw_file(
    area: &DrawingArea<SVGBackend, Shift>,
    name: &str,
    measurement: &Measurement,
) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let (left, right) = area.margin(10, 0, 0, 0).titled(name, (FONT, 20))?.split_horizontally(WIDTH / 2);
    let codecs = &measurement.codecs;
    let top =
        codecs.iter().flat_map(|figures| &figures.by_move_number).fold(1.0, |top, &(_, bits)| bits.max(top)).ceil()
            + 1.0;

    let mut bars = ChartBuilder::on(&left)
        .margin(12)
        .x_label_area_size(40)
        .y_label_area_size(45)
        .build_cartesian_2d((0..codecs.len() - 1).into_segmented(), 0.0..top)?;
    let label = |place: &SegmentValue<usize>| {
        if let SegmentValue::CenterOf(index) = place { codecs[*index].codec.name().to_owned() } else { String::new() }
    };
    bars.configure_mesh()
        .disable_x_mesh()
        .light_line_style(TRANSPARENT)
        .label_style((FONT, 15))
        .x_label_formatter(&label)
        .x_desc("codec")
        .y_desc("bits per ply")
        .draw()?;
    for ((index, figures), colour) in codecs.iter().enumerate().zip(COLOURS) {
        let mut bar = Rectangle::new(
            [(SegmentValue::Exact(index), 0.0), (SegmentValue::Exact(index + 1), figures.bits_per_ply)],
            colour.filled(),
        );
        bar.set_margin(0, 0, 10, 10);
        bars.draw_series([bar])?;
        let value = Text::new(format!("{:.2}", figures.bits_per_ply), (-14, -16), (FONT, 16));
        bars.draw_series([EmptyElement::at((SegmentValue::CenterOf(index), figures.bits_per_ply)) + value])?;
    }

    let last = codecs
        .iter()
        .filter_map(|figures| figures.by_move_number.last())
        .fold(2, |last, &(number, _)| number.max(last));
    let mut lines = ChartBuilder::on(&right)
        .margin(12)
        .x_label_area_size(40)
        .y_label_area_size(45)
        .build_cartesian_2d(1..last, 0.0..top)?;
    lines
        .configure_mesh()
        .disable_x_mesh()
        .light_line_style(TRANSPARENT)
        .label_style((FONT, 15))
        .x_desc("move number")
        .y_desc("bits per ply")
        .draw()?;
    for (figures, colour) in codecs.iter().zip(COLOURS) {
        let style = colour.stroke_width(2);
        let series = lines.draw_series(LineSeries::new(figures.by_move_number.iter().copied(), style))?;
        series.label(figures.codec.name()).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
    }
    lines
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .label_font((FONT, 15))
        .background_style(WHITE)
        .draw()
}
