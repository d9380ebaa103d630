mod commands;
mod desk;
mod files;
mod library;
