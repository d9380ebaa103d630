mod losses;
mod network;
mod tensor;
mod training;
