"""A few panels of the calibration benchmark."""

from functools import partial

from benchmarks.calibration import generate_panel, measure_misordered_shares


def test_calibration_beats_mean_and_z_scores_on_biased_panels():
    by_mean, by_z_score, by_calibration = measure_misordered_shares(
        partial(generate_panel, bias_deviation=1.5), panel_count=40
    )
    assert by_calibration < min(0.7 * by_mean, by_z_score)
