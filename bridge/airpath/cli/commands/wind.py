"""`airpath wind`: turbulence without an aircraft."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from airpath.cli.output import JsonOption, show, warn
from airpath.core.errors import InputError

if TYPE_CHECKING:
    from airpath.wind import WindRecord

Model = Literal["dryden", "von-karman"]
Convention = Literal["mil-f-8785c", "mil-hdbk-1797"]
Severity = Literal["light", "moderate", "severe"]
Triple = tuple[float, float, float] | None
Sigma = Annotated[Triple, typer.Option(metavar="U V W", help="Standard deviations in m/s.")]
Length = Annotated[Triple, typer.Option(metavar="U V W", help="Scale lengths in m.")]
ConventionOption = Annotated[Convention, typer.Option(help="The standard that defines --length.")]
SeverityOption = Annotated[
    Severity | None, typer.Option(help="In place of --sigma; light if neither is given.")
]
Height = Annotated[float, typer.Option(help="Height above ground, m; it sets the defaults.")]
Spacing = Annotated[float, typer.Option(help="Distance between samples, m.")]
Samples = Annotated[int, typer.Option(help="Number of samples, up to 10 million.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same gusts.")]
Rate = Annotated[float | None, typer.Option(help="Sample rate in Hz, in place of a time column.")]
Bearing = Annotated[float, typer.Option(help="Where the record's u axis points, in degrees.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=HEADING", help="Which column holds what, such as speed=WS_80m."),
]


def sample(
    out: Annotated[Path, typer.Option(help="The CSV file to write.")] = Path("wind.csv"),
    model: Annotated[Model, typer.Option(help="The spectrum.")] = "dryden",
    sigma: Sigma = None,
    length: Length = None,
    convention: ConventionOption = "mil-f-8785c",
    severity: SeverityOption = None,
    height: Height = 50.0,
    spacing: Spacing = 1.0,
    samples: Samples = 65536,
    seed: Seed = 0,
    as_json: JsonOption = False,
) -> None:
    """Write turbulence along a straight line as CSV: s_m, u_m_s, v_m_s, w_m_s.

    Example: airpath wind sample --sigma 1.5 1.2 0.9 --length 40 40 20 --seed 1 --out gusts.csv
    """
    from airpath.wind.field import check_replaceable, sample_turbulence, write_samples
    from airpath.wind.scales import choose_scales

    scales = choose_scales(model, sigma, length, convention, severity, height)
    check_replaceable(out)
    gusts = sample_turbulence(scales, spacing, samples, seed, model)
    write_samples(out, gusts, spacing)
    result = {"model": model, **vars(scales), "spacing_m": spacing, "samples": samples}
    measured = [column.std() for column in gusts.T]
    show(
        {**result, "seed": seed, "measured_sigma_m_s": measured, "out": out},
        as_json,
        f"Wrote {samples} samples of {model} turbulence, {spacing:g} m apart, to {out}",
        *(
            f"{name}: sigma {wanted:.3f} m/s ({got:.3f} in this sample), length {length_m:.1f} m"
            for name, wanted, got, length_m in zip(
                "uvw", scales.sigma_m_s, measured, scales.length_m, strict=True
            )
        ),
    )


def plot(
    file: Annotated[
        Path | None, typer.Argument(help="Samples or a measured record; by default, new samples.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("wind.html"),
    model: Annotated[
        Model | None, typer.Option(help="By default a file's better fit, or else dryden.")
    ] = None,
    sigma: Sigma = None,
    length: Length = None,
    convention: ConventionOption = "mil-f-8785c",
    severity: SeverityOption = None,
    height: Height = 50.0,
    spacing: Spacing = 1.0,
    samples: Samples = 65536,
    seed: Seed = 0,
    rate: Rate = None,
    u_bearing: Bearing = 90.0,
    column: Columns = None,
    as_json: JsonOption = False,
) -> None:
    """Plot turbulence, and compare its spectrum with theory.

    For a file, theory is fitted to it unless --sigma, --length or --severity is given.

    Example: airpath wind plot --model von-karman --severity moderate --height 30
    """
    from airpath.report.wind import write_wind_page
    from airpath.wind import WindRecord, sample_turbulence
    from airpath.wind.analysis import fit_record
    from airpath.wind.scales import choose_scales

    chosen = model or "dryden"
    scales = choose_scales(chosen, sigma, length, convention, severity, height)
    if file:
        record, title = _read(file, rate, u_bearing, column), file.name
    else:
        record = WindRecord(sample_turbulence(scales, spacing, samples, seed, chosen), spacing)
        title = f"Simulated {chosen} turbulence, seed {seed}"
    fitted = fit_record(record, chosen if model or not file else None)
    given = sigma or length or severity or not file
    write_wind_page(out, title, fitted, scales if given else None)
    warn(fitted.warnings)
    show({**fitted.summary(), "out": out}, as_json, f"Wrote {out}")


def fit(
    file: Annotated[Path, typer.Argument(help="A mast, lidar or sonic-anemometer table.")],
    model: Annotated[Model | None, typer.Option(help="By default, the better fit.")] = None,
    rate: Rate = None,
    u_bearing: Bearing = 90.0,
    column: Columns = None,
    as_json: JsonOption = False,
) -> None:
    """Fit intensity and scale length to a measured wind record.

    Example: airpath wind fit mast.csv --column speed=WS_80m --column direction=WD_80m
    """
    from airpath.wind.analysis import describe_record, fit_record

    fitted = fit_record(_read(file, rate, u_bearing, column), model)
    warn(fitted.warnings)
    advice = f"\nTo fly in turbulence like this, put in a scenario:\n\n{fitted.scenario_text()}"
    show(fitted.summary(), as_json, describe_record(fitted.record), fitted.table(), advice)


def _read(
    file: Path, rate_hz: float | None, u_bearing_deg: float, columns: list[str] | None
) -> "WindRecord":
    from airpath.wind import read_record

    pairs: list[Any] = [text.split("=", 1) for text in columns or []]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError("--column takes KEY=HEADING, such as speed=WS_80m")
    return read_record(file, rate_hz, u_bearing_deg, dict(pairs))


def register(app: typer.Typer) -> None:
    wind = typer.Typer(
        no_args_is_help=True,
        help="Sample, plot and fit turbulence.\n\nExample: airpath wind plot --severity moderate",
    )
    for command in (sample, plot, fit):
        wind.command()(command)
    app.add_typer(wind, name="wind")
