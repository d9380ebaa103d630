mod commands;
mod desk;
mod files;
