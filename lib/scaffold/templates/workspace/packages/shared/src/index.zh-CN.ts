// 任何技能都可以从 "@skills/shared" 导入这里的内容。构建时只会打包技能实际用到的部分。

export function greet(name: string): string {
  return `Hello, ${name}!`;
}
