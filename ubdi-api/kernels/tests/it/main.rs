mod algebra;
mod assignment;
mod nearest;
mod oracle;
mod real;
mod retrieval;
mod search;
mod sinkhorn;
