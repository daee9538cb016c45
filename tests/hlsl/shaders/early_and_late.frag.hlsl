// check: OpExtension "SPV_AMD_shader_early_and_late_fragment_tests"
// check: OpExecutionMode %main EarlyAndLateFragmentTestsAMD
// check: OpExecutionMode %main StencilRefGreaterFrontAMD
// check: OpExecutionMode %main StencilRefLessBackAMD
[[vk::early_and_late_tests, vk::stencil_ref_greater_equal_front, vk::stencil_ref_less_equal_back]]
uint main() : SV_StencilRef { return 1; }
