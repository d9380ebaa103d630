mod algebra;
mod oracle;
mod real;
mod retrieval;
mod search;
