mod broken;
mod shipped;

use ubdi_plugins as _;
