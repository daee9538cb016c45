enable f61;  // error: unknown extension 'f61'
enable chromium_experimental_subgroup_matrix;  // error: is not supported
requires buffer_view;  // error: is not supported
diagnostic(off, derivative_uniformity);
diagnostic(off, derivative_uniformity);
diagnostic(info, derivative_uniformity);  // error: already has a severity
diagnostic(loud, subgroup_uniformity);  // error: unknown severity 'loud'
diagnostic(off, derivative_uniformaty);  // warning: did you mean 'derivative_uniformity'?
diagnostic(off, vendor.anything);
const a = 1;
enable f16;  // error: must come before all declarations
