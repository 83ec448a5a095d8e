"""A whole record against the turbulence models: what `wind fit` prints and `wind plot` draws."""

from dataclasses import dataclass
from typing import Any

from airpath.core.errors import InputError
from airpath.core.tabular import Tabular, figure
from airpath.wind.fit import ComponentFit, Spectrum, fit_spectrum, measure_spectrum
from airpath.wind.record import WindRecord
from airpath.wind.scales import Model
from airpath.wind.spectra import COMPONENTS

MODELS: tuple[Model, ...] = ("dryden", "von-karman")
# A first-order process this many lengths long gives its variance to about 14 %.
_FEWEST_LENGTHS = 100
_MOST_INTENSITY = 0.5


@dataclass(frozen=True)
class WindFit:
    record: WindRecord
    spectra: list[Spectrum]
    """Of the components that vary: a cup and vane has no w."""
    fits: dict[Model, dict[str, ComponentFit]]
    model: Model

    @property
    def warnings(self) -> list[str]:
        record, warnings = self.record, list(self.record.warnings)
        for name, fit in self.fits[self.model].items():
            lengths = len(record.gusts_m_s) * record.spacing_m / fit.length_m
            if lengths < _FEWEST_LENGTHS:
                warnings.append(
                    f"{name}: the record is only {lengths:.0f} lengths long: a rough fit"
                )
            if fit.length_m < 2 * record.spacing_m:
                warnings.append(f"{name}: samples are too far apart to resolve the scale length")
        if 0 < _MOST_INTENSITY * record.speed_m_s < record.gusts_m_s[:, 0].std():
            warnings.append("the gusts are over half the mean wind: a frozen field is doubtful")
        return warnings

    def summary(self) -> dict[str, Any]:
        def by_component(model: Model) -> dict[str, list[float | None]]:
            fits = [self.fits[model].get(name) for name in COMPONENTS]
            keys = ("sigma_m_s", "length_m", "misfit")
            return {key: [getattr(fit, key, None) for fit in fits] for key in keys}

        return {
            "model": self.model,
            **by_component(self.model),
            "models": {model: by_component(model) for model in self.fits},
            "speed_m_s": self.record.speed_m_s or None,
            "from_deg": self.record.from_deg,
            "samples": len(self.record.gusts_m_s),
            "spacing_m": self.record.spacing_m,
            "warnings": self.warnings,
        }

    def table(self) -> Tabular:
        rows = [
            [model, name, figure(fit.sigma_m_s, ".3f"), figure(fit.length_m), figure(fit.misfit)]
            for model, fits in self.fits.items()
            for name, fit in fits.items()
        ]
        return Tabular(["Model", "Component", "Sigma (m/s)", "Length (m)", "Misfit"], rows)

    def scenario_text(self) -> str:
        """The chosen fit as a scenario's table; a component that never varied is given none."""
        fits = [self.fits[self.model].get(name, ComponentFit(0, 1, 0)) for name in COMPONENTS]
        return (
            f'[wind.turbulence]\nmodel = "{self.model}"\n'
            f"sigma_m_s = {[round(fit.sigma_m_s, 3) for fit in fits]}\n"
            f"length_m = {[round(fit.length_m, 2) for fit in fits]}"
        )


def describe_record(record: WindRecord) -> str:
    text = f"{len(record.gusts_m_s)} samples, {record.spacing_m:.3g} m apart"
    if record.from_deg is None:
        return text
    return f"{text}, in a mean wind of {record.speed_m_s:.2f} m/s from {record.from_deg:.0f} deg"


def fit_record(record: WindRecord, model: Model | None = None) -> WindFit:
    """Fit both models, and choose `model` or else the one that fits better."""
    spectra = [
        measure_spectrum(name, gusts, record.spacing_m)
        for name, gusts in zip(COMPONENTS, record.gusts_m_s.T, strict=True)
        if gusts.std() > 1e-9
    ]
    if not spectra:
        raise InputError("the wind in this record never varies, so it has no spectrum")
    fits: dict[Model, dict[str, ComponentFit]] = {
        each: {spectrum.component: fit_spectrum(spectrum, each) for spectrum in spectra}
        for each in MODELS
    }
    best = min(MODELS, key=lambda each: sum(fit.misfit**2 for fit in fits[each].values()))
    return WindFit(record, spectra, fits, model or best)
