"""The bundled detectors: their data, training, calibration and figures."""
