mod binary;
mod dictionaries;
mod models;
mod order;
mod perturbation;
mod round_trip;
mod support;
mod text;
