# Draws every frame of each shot that sprites.test.js names, as docs/engines.md says to.
extends SceneTree

const SIZE := Vector2i(64, 48)
const FRAMES := 12
const GRID := Vector2i(4, 3)


func _initialize() -> void:
	RenderingServer.set_default_clear_color(Color8(40, 90, 60))
	for shot in OS.get_cmdline_user_args():
		var viewports: Array[SubViewport] = []
		for number in FRAMES:
			var viewport := SubViewport.new()
			viewport.size = SIZE
			viewport.own_world_3d = true
			viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
			root.add_child(viewport)
			var node: Node = call(shot.get_slice("-", 0), shot.get_slice("-", 1), number)
			if node is Node3D:
				var camera := Camera3D.new()
				camera.set_orthogonal(SIZE.y, 1, 200)
				camera.position.z = 100
				viewport.add_child(camera)
			viewport.add_child(node)
			viewports.append(viewport)
		for i in 4:
			await RenderingServer.frame_post_draw
		for number in FRAMES:
			var image := viewports[number].get_texture().get_image()
			image.convert(Image.FORMAT_RGBA8)
			image.save_png("res://shots/%s-%d.png" % [shot, number])
			viewports[number].queue_free()
	await play_video()
	quit()


func material_2d(sheet: String) -> CanvasItemMaterial:
	var material := CanvasItemMaterial.new()
	if sheet == "premultiplied":
		material.blend_mode = CanvasItemMaterial.BLEND_MODE_PREMULT_ALPHA
	return material


func sprite2d(sheet: String, number: int) -> Node:
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = load("res://%s.tres" % sheet)
	sprite.animation = "comet"
	sprite.frame = number
	sprite.position = SIZE / 2
	sprite.material = material_2d(sheet)
	return sprite


func sprite3d(sheet: String, number: int) -> Node:
	var sprite := AnimatedSprite3D.new()
	sprite.sprite_frames = load("res://%s.tres" % sheet)
	sprite.animation = "comet"
	sprite.frame = number
	sprite.pixel_size = 1
	return sprite


func hold(particles: Node, number: int) -> Node:
	particles.amount = 1
	particles.lifetime = 100
	particles.process_material = ParticleProcessMaterial.new()
	particles.process_material.gravity = Vector3.ZERO
	particles.process_material.anim_offset = Vector2.ONE * (number + 0.5) / FRAMES
	return particles


func animate(material: Material) -> Material:
	material.particles_anim_h_frames = GRID.x
	material.particles_anim_v_frames = GRID.y
	return material


func particles2d(sheet: String, number: int) -> Node:
	var particles := GPUParticles2D.new()
	particles.texture = load("res://%s.png" % sheet)
	particles.position = SIZE / 2
	particles.material = animate(material_2d(sheet))
	particles.material.particles_animation = true
	return hold(particles, number)


func particles3d(sheet: String, number: int) -> Node:
	var material := StandardMaterial3D.new()
	material.albedo_texture = load("res://%s.png" % sheet)
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	if sheet == "linear":
		material.blend_mode = BaseMaterial3D.BLEND_MODE_PREMULT_ALPHA
	var particles := GPUParticles3D.new()
	particles.draw_pass_1 = QuadMesh.new()
	particles.draw_pass_1.size = SIZE
	particles.draw_pass_1.material = animate(material)
	return hold(particles, number)


# Its clock is its own, so every picture that it shows is saved.
func play_video() -> void:
	var player := VideoStreamPlayer.new()
	player.stream = load("res://clip.ogv")
	player.autoplay = true
	root.add_child(player)
	for tick in 4 * FRAMES:
		await RenderingServer.frame_post_draw
		player.get_video_texture().get_image().save_png("res://shots/video-%d.png" % tick)
