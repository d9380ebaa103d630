ubdi::main!();
